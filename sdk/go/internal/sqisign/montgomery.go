package sqisign

import (
	"encoding/binary"
	"math/big"
	"math/bits"
)

//go:generate go run ./fieldgen

// multiplyAdd adds xy to an accumulator of three words.
func multiplyAdd(x, y, low, middle, high uint64) (uint64, uint64, uint64) {
	productHigh, productLow := bits.Mul64(x, y)
	low, carry := bits.Add64(low, productLow, 0)
	middle, carry = bits.Add64(middle, productHigh, carry)
	high, _ = bits.Add64(high, 0, carry)
	return low, middle, high
}

// montgomeryForm converts between an integer x and the limbs of xR mod p, where
// R is 2^64 to the number of limbs. A verification needs only a few dozen conversions.
type montgomeryForm struct{ p, r, rInverse *big.Int }

func newMontgomeryForm(c, f, limbs int) montgomeryForm {
	p, r := newPrime(c, f), new(big.Int).Lsh(big.NewInt(1), uint(64*limbs))
	return montgomeryForm{p, r, new(big.Int).ModInverse(r, p)}
}

func (m montgomeryForm) encode(limbs []uint64, x *big.Int) {
	product := new(big.Int).Mul(x, m.r)
	data := appendInteger(nil, product.Mod(product, m.p), 8*len(limbs))
	for i := range limbs {
		limbs[i] = binary.LittleEndian.Uint64(data[8*i:])
	}
}

func (m montgomeryForm) decode(limbs []uint64) *big.Int {
	var data []byte
	for _, limb := range limbs {
		data = binary.LittleEndian.AppendUint64(data, limb)
	}
	x := decodeInteger(data)
	return x.Mod(x.Mul(x, m.rInverse), m.p)
}
