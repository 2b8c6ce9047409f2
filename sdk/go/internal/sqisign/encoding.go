package sqisign

import (
	"fmt"
	"math/big"
	"slices"
)

// This file follows the manual's "Encodings", and the first row of its "Refusals".

func (l *level[E]) coordinateSize() int { return (l.p.BitLen() + 7) / 8 }
func (l *level[E]) curveSize() int      { return 2 * l.coordinateSize() }
func (l *level[E]) entrySize() int      { return (l.e + 2 + 7) / 8 }
func (l *level[E]) challengeSize() int  { return l.lambda / 8 }

func (l *level[E]) PublicKeySize() int { return l.curveSize() + 1 }
func (l *level[E]) SignatureSize() int {
	return l.curveSize() + 4*l.entrySize() + l.challengeSize() + 2
}

// decodeInteger reads an unsigned little-endian integer.
func decodeInteger(data []byte) *big.Int {
	bigEndian := slices.Clone(data)
	slices.Reverse(bigEndian)
	return new(big.Int).SetBytes(bigEndian)
}

// appendInteger writes an unsigned little-endian integer, which must fit in that size.
func appendInteger(data []byte, x *big.Int, size int) []byte {
	encoded := x.FillBytes(make([]byte, size))
	slices.Reverse(encoded)
	return append(data, encoded...)
}

func checkLength(data []byte, want int) error {
	if len(data) != want {
		return fmt.Errorf("%w: %d bytes, not %d", errLength, len(data), want)
	}
	return nil
}

func (l *level[E]) encodeCoefficient(a E) []byte {
	re, im := a.integers()
	return appendInteger(appendInteger(nil, re, l.coordinateSize()), im, l.coordinateSize())
}

// decodeCurve reads a coefficient from curveSize bytes.
func (l *level[E]) decodeCurve(data []byte) (*curve[E], error) {
	re, im := decodeInteger(data[:l.coordinateSize()]), decodeInteger(data[l.coordinateSize():])
	if re.Cmp(l.p) >= 0 || im.Cmp(l.p) >= 0 {
		return nil, errCoordinate
	}
	a, two := l.one.fromIntegers(re, im), twice(l.one)
	if anyZero(a, a.sub(two), a.add(two)) {
		return nil, errCoefficient
	}
	return l.newCurve(a), nil
}

// decodePublicKey reads A_pk ‖ hint_pk.
func (l *level[E]) decodePublicKey(data []byte) (*curve[E], hint, error) {
	if err := checkLength(data, l.PublicKeySize()); err != nil {
		return nil, 0, err
	}
	c, err := l.decodeCurve(data[:l.curveSize()])
	if err != nil {
		return nil, 0, err
	}
	keyHint := hint(data[l.curveSize()])
	if keyHint.h() == 0 {
		return nil, 0, errHint
	}
	return c, keyHint, nil
}

// matrix is M, by rows.
type matrix [2][2]*big.Int

// check refuses a matrix that is not reduced modulo 2^n, or is not normal.
func (m matrix) check(n int) error {
	entries := []*big.Int{m[0][0], m[0][1], m[1][0], m[1][1]}
	if slices.ContainsFunc(entries, func(entry *big.Int) bool { return entry.BitLen() > n }) {
		return errMatrixEntry
	}
	half := new(big.Int).Lsh(big.NewInt(1), uint(n-1))
	first := slices.IndexFunc(entries, func(entry *big.Int) bool { return entry.Sign() != 0 && entry.Cmp(half) != 0 })
	if first >= 0 && entries[first].Cmp(half) > 0 {
		return errMatrixSign
	}
	return nil
}

// signature is a decoded signature.
type signature[E element[E]] struct {
	auxiliary                    *curve[E]
	m                            matrix
	challenge                    *big.Int
	auxiliaryHint, challengeHint hint
}

// decodeSignature reads A_aux ‖ M ‖ challenge ‖ hint_aux ‖ hint_chl.
func (l *level[E]) decodeSignature(data []byte) (*signature[E], error) {
	if err := checkLength(data, l.SignatureSize()); err != nil {
		return nil, err
	}
	next := func(size int) (part []byte) {
		part, data = data[:size], data[size:]
		return part
	}
	auxiliary, err := l.decodeCurve(next(l.curveSize()))
	if err != nil {
		return nil, err
	}
	sig := &signature[E]{auxiliary: auxiliary}
	for i := range 4 {
		sig.m[i/2][i%2] = decodeInteger(next(l.entrySize()))
	}
	sig.challenge = decodeInteger(next(l.challengeSize()))
	sig.auxiliaryHint, sig.challengeHint = hint(data[0]), hint(data[1])
	if sig.auxiliaryHint.h() == 0 || sig.challengeHint.h() == 0 {
		return nil, errHint
	}
	if err := sig.m.check(l.e + 2); err != nil {
		return nil, err
	}
	return sig, nil
}
