package sqisign

import (
	"bytes"
	"crypto/sha3"
	"math/big"
)

// This file follows the manual's "Verifying".

type publicKey[E element[E]] struct {
	level   *level[E]
	encoded []byte
	curve   *curve[E]
	basis   basis[E] // The hinted basis of the 2^(λ+2)-torsion.
}

func (l *level[E]) ParsePublicKey(data []byte) (PublicKey, error) {
	c, keyHint, err := l.decodePublicKey(data)
	if err != nil {
		return nil, err
	}
	b := c.hintedBasis(keyHint, l.lambda+2)
	if anyZero(b.p.z, b.q.z) || !b.pMinusQ.canBeDifference() {
		return nil, errKeyBasis
	}
	return &publicKey[E]{l, bytes.Clone(data), c, b}, nil
}

func (k *publicKey[E]) Verify(message, encodedSignature []byte) error {
	sig, err := k.level.decodeSignature(encodedSignature)
	if err != nil {
		return err
	}
	commitment, err := k.commitment(sig)
	if err != nil {
		return err
	}
	if k.hash(commitment, message).Cmp(sig.challenge) != 0 {
		return errHash
	}
	return nil
}

// commitment returns the coefficient of E_com, which steps 2 to 6 find.
func (k *publicKey[E]) commitment(sig *signature[E]) (E, error) {
	lambda, e := k.level.lambda, k.level.e
	challengeCurve, err := k.curve.challengeCurve(k.curve.addMultiple(k.basis, sig.challenge), lambda)
	if err != nil {
		return *new(E), err
	}
	p1, q1, err := challengeCurve.applyMatrix(sig.m, challengeCurve.hintedBasis(sig.challengeHint, e+2))
	if err != nil {
		return *new(E), err
	}
	auxiliary := sig.auxiliary.hintedBasis(sig.auxiliaryHint, e+2)
	return product[E]{challengeCurve, sig.auxiliary}.chain([2]pair[E]{{p1, auxiliary.p}, {q1, auxiliary.q}}, e)
}

// applyMatrix returns P₁ = [m₀₀]P + [m₁₀]Q and Q₁ = [m₀₁]P + [m₁₁]Q.
func (c *curve[E]) applyMatrix(m matrix, b basis[E]) (p1, q1 point[E], err error) {
	for column := range 2 {
		if m[0][column].Sign() == 0 && m[1][column].Sign() == 0 {
			return p1, q1, errMatrixColumn
		}
	}
	for _, difference := range []point[E]{b.p, b.q, b.pMinusQ, b.pPlusQ()} {
		if !difference.canBeDifference() {
			return p1, q1, errMatrixBasis
		}
	}
	p1, q1 = c.combine(b, m[0][0], m[1][0]), c.combine(b, m[0][1], m[1][1])
	if !p1.canBeDifference() || !q1.canBeDifference() {
		return p1, q1, errMatrixResult
	}
	return p1, q1, nil
}

// hash returns the first λ/8 bytes of SHAKE256("SQI" ‖ public key ‖ A_com ‖ message), as an integer.
func (k *publicKey[E]) hash(commitment E, message []byte) *big.Int {
	shake := sha3.NewSHAKE256()
	for _, part := range [][]byte{[]byte("SQI"), k.encoded, k.level.encodeCoefficient(commitment), message} {
		shake.Write(part)
	}
	challenge := make([]byte, k.level.challengeSize())
	shake.Read(challenge)
	return decodeInteger(challenge)
}
