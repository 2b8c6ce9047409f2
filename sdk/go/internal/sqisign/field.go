package sqisign

import (
	"math/big"
	"math/bits"
)

// element is the arithmetic of Fp² = Fp(i), which each prime implements for
// itself. A value has one representation, so == compares values, and the zero
// value is 0.
type element[E any] interface {
	comparable
	add(E) E
	sub(E) E
	mul(E) E
	square() E
	// integers returns the real and imaginary parts, as integers below p.
	integers() (re, im *big.Int)
	// fromIntegers returns re + im·i modulo p, and ignores its receiver.
	fromIntegers(re, im *big.Int) E
}

func anyZero[E element[E]](values ...E) bool {
	var zero E
	for _, value := range values {
		if value == zero {
			return true
		}
	}
	return false
}

func negate[E element[E]](x E) E {
	var zero E
	return zero.sub(x)
}

func twice[E element[E]](x E) E { return x.add(x) }

func newElement[E element[E]](re, im int) (x E) {
	return x.fromIntegers(big.NewInt(int64(re)), big.NewInt(int64(im)))
}

func conjugate[E element[E]](x E) E {
	re, im := x.integers()
	return x.fromIntegers(re, im.Neg(im))
}

// parts returns a and b, where x = a + bi.
func parts[E element[E]](x E) (a, b E) {
	re, im := x.integers()
	return x.fromIntegers(re, new(big.Int)), x.fromIntegers(im, new(big.Int))
}

// compare orders elements by their imaginary parts, and then by their real parts.
func compare[E element[E]](x, y E) int {
	xRe, xIm := x.integers()
	yRe, yIm := y.integers()
	if order := xIm.Cmp(yIm); order != 0 {
		return order
	}
	return xRe.Cmp(yRe)
}

// newPrime returns c·2^f − 1.
func newPrime(c, f int) *big.Int {
	p := new(big.Int).Lsh(big.NewInt(int64(c)), uint(f))
	return p.Sub(p, big.NewInt(1))
}

// field has the operations that depend on the prime p = c·2^f − 1.
type field[E element[E]] struct {
	c, f            int
	p               *big.Int
	one, i, quarter E
}

func newField[E element[E]](c, f int) *field[E] {
	k := &field[E]{c: c, f: f, p: newPrime(c, f), one: newElement[E](1, 0), i: newElement[E](0, 1)}
	k.quarter = k.one.fromIntegers(new(big.Int).ModInverse(big.NewInt(4), k.p), new(big.Int))
	return k
}

// rootPower returns x^((p−3)/4), from which both inverses and square roots follow.
// With n = f − 2, that exponent is (c − 1)·2^n + 2^n − 1.
func (k *field[E]) rootPower(x E) E {
	// Keep ones = x^(2^length − 1), where length is the bits of n read so far.
	n := uint(k.f - 2)
	ones, length := x, 1
	for bit := bits.Len(n) - 2; bit >= 0; bit-- {
		shifted := ones
		for range length {
			shifted = shifted.square()
		}
		ones, length = shifted.mul(ones), 2*length
		if n>>bit&1 == 1 {
			ones, length = ones.square().mul(x), length+1
		}
	}
	power, xTo2n := ones, ones.mul(x)
	for range k.c - 1 {
		power = power.mul(xTo2n)
	}
	return power
}

// invert returns 1/x, as conj(x) times the norm to the power p − 2.
func (k *field[E]) invert(x E) E {
	conjugated := conjugate(x)
	norm := x.mul(conjugated)
	return k.rootPower(norm).square().square().mul(norm).mul(conjugated)
}

// invertAll inverts values that are not zero, at the cost of one inversion.
func (k *field[E]) invertAll(values []E) []E {
	inverses := make([]E, len(values))
	product := k.one
	for i, value := range values {
		inverses[i], product = product, product.mul(value)
	}
	inverse := k.invert(product)
	for i := len(values) - 1; i >= 0; i-- {
		inverses[i], inverse = inverses[i].mul(inverse), inverse.mul(values[i])
	}
	return inverses
}

// squareRoot returns the root that the manual's "Square root" picks.
func (k *field[E]) squareRoot(x E) E {
	a, b := parts(x)
	d := a
	if !anyZero(b) {
		norm := a.square().add(b.square())
		d = k.rootPower(norm).mul(norm)
	}
	t := twice(a.add(d))
	u := k.rootPower(t)
	r, s := a.add(d).mul(u), b.mul(u)
	if twice(r).square() == t {
		return r.add(s.mul(k.i))
	}
	return s.sub(r.mul(k.i))
}
