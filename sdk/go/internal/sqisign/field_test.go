package sqisign

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestFields(t *testing.T) {
	t.Run("p324", func(t *testing.T) { testField(t, P324.(*level[element324]).field, montgomery324) })
	t.Run("p500", func(t *testing.T) { testField(t, P500.(*level[element500]).field, montgomery500) })
	t.Run("p664", func(t *testing.T) { testField(t, P664.(*level[element664]).field, montgomery664) })
}

// testValues returns integers whose Montgomery forms have extreme limbs, which is where carries go wrong, and random ones.
func testValues(form montgomeryForm) (values []*big.Int) {
	one := big.NewInt(1)
	limbs := []*big.Int{new(big.Int), one, new(big.Int).Rsh(form.p, 1)}
	for shift := 64; shift < form.p.BitLen(); shift += 64 {
		power := new(big.Int).Lsh(one, uint(shift))
		limbs = append(limbs, power, new(big.Int).Sub(power, one))
	}
	random := rand.NewChaCha8([32]byte{})
	for range 10 {
		data := make([]byte, 100)
		random.Read(data)
		limbs = append(limbs, decodeInteger(data))
	}
	for _, x := range limbs {
		value := new(big.Int).Mul(x, form.rInverse)
		value.Mod(value, form.p)
		values = append(values, value, new(big.Int).Sub(form.p, value))
	}
	return append(values, one, new(big.Int).Sub(form.p, one))
}

func testField[E element[E]](t *testing.T, k *field[E], form montgomeryForm) {
	add := func(x, y *big.Int) *big.Int { return new(big.Int).Add(x, y) }
	sub := func(x, y *big.Int) *big.Int { return new(big.Int).Sub(x, y) }
	mul := func(x, y *big.Int) *big.Int { return new(big.Int).Mul(x, y) }
	values, random := testValues(form), rand.New(rand.NewPCG(1, 1))
	pick := func() *big.Int { return values[random.IntN(len(values))] }

	for round := range 5000 {
		a, b, c, d := pick(), pick(), pick(), pick()
		x, y := k.one.fromIntegers(a, b), k.one.fromIntegers(c, d)
		// Comparing with == also checks that each result is fully reduced.
		check := func(operation string, got, want E) {
			if got != want {
				t.Fatalf("the %s is wrong for %x + %x·i and %x + %x·i", operation, a, b, c, d)
			}
		}
		check("sum", x.add(y), x.fromIntegers(add(a, c), add(b, d)))
		check("difference", x.sub(y), x.fromIntegers(sub(a, c), sub(b, d)))
		check("product", x.mul(y), x.fromIntegers(sub(mul(a, c), mul(b, d)), add(mul(a, d), mul(b, c))))
		check("square", x.square(), x.mul(x))
		check("conversion", x.fromIntegers(x.integers()), x)
		if round < 40 && !anyZero(x) {
			check("inverse", k.invert(x).mul(x), k.one)
			check("root", k.squareRoot(x.square()).square(), x.square())
			re, _ := parts(x)
			check("root of a real value", k.squareRoot(re).square(), re)
		}
	}
}

func TestElementsAreOrderedByTheirImaginaryPartsFirst(t *testing.T) {
	if compare(newToy(9, 1), newToy(0, 2)) >= 0 || compare(newToy(1, 2), newToy(0, 2)) <= 0 {
		t.Error("the order is not by the imaginary part and then by the real part")
	}
}
