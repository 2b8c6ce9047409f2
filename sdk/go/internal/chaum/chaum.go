// Package chaum checks Confirm and Disavow proofs of chaum-p256, as
// docs/specifications/undeniable.md defines them. It shares no code with the server.
package chaum

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"math/big"

	"github.com/cloudflare/circl/group"

	"example.org/isosign/internal/xof"
)

// Name is the algorithm's name.
const Name = "chaum-p256"

const (
	hashToCurveTag = "isosign-v1-chaum-p256-P256_XMD:SHA-256_SSWU_RO_"
	nonceSize      = 32
	commitmentSize = 32
)

// Kind is what the signer is asked to prove. It is hashed as it is spelt.
type Kind string

const (
	Confirm Kind = "confirm" // The signature was made with the key.
	Disavow Kind = "disavow" // The signature was not made with the key.
)

// ErrPlainlyFalse is the error for bytes that have a signature's form, but are no point.
var ErrPlainlyFalse = errors.New("the signature is not a point of P-256, so no key made it")

var errEquations = errors.New("the signer's response does not satisfy the proof's equations")

// Challenge is the verifier's secret until the signer has committed.
type Challenge struct {
	Scalar [scalarSize]byte // The challenge c, big-endian.
	Nonce  [nonceSize]byte  // The random bytes that hide c in the verifier's commitment.
}

// NewChallenge draws a uniformly random scalar and a nonce.
func NewChallenge(random io.Reader) (Challenge, error) {
	var challenge Challenge
	c, err := rand.Int(random, order)
	if err != nil {
		return challenge, err
	}
	c.FillBytes(challenge.Scalar[:])
	_, err = io.ReadFull(random, challenge.Nonce[:])
	return challenge, err
}

// Statement is a claim that a signature S is, or is not, xM.
type Statement struct {
	kind                       Kind
	key                        *PublicKey
	digest, context, signature []byte
	m, s                       group.Element
}

// NewStatement reads a claim about this key. The digest must be SHA-512 of the
// message, and the context string must have at most 255 bytes.
func (k *PublicKey) NewStatement(kind Kind, digest, context, signature []byte) (*Statement, error) {
	// Text, or a signature with a newline after it, may be a genuine one that was saved badly.
	if len(signature) != PointSize || signature[0]&^1 != 2 {
		return nil, fmt.Errorf("the signature is not in the binary form of %s, which is %d bytes that start with 2 or 3; it has %d bytes",
			Name, PointSize, len(signature))
	}
	points, ok := decodePoints(signature, 1)
	if !ok {
		return nil, ErrPlainlyFalse
	}
	return &Statement{
		kind: kind, key: k,
		digest: bytes.Clone(digest), context: bytes.Clone(context), signature: bytes.Clone(signature),
		m: k.MessagePoint(digest, context), s: points[0],
	}, nil
}

// MessagePoint returns M, which the signer multiplies by its private scalar.
func (k *PublicKey) MessagePoint(digest, context []byte) group.Element {
	var input []byte
	for _, field := range [][]byte{k.encoded, context, digest} {
		input = append(append(input, byte(len(field))), field...)
	}
	return curve.HashToElement(input, []byte(hashToCurveTag))
}

// Commit returns the verifier's commitment to the claim and its challenge.
func (st *Statement) Commit(challenge Challenge) []byte {
	return xof.Sum(commitmentSize, Name, "verifier commitment", []byte(st.kind),
		st.key.encoded, st.digest, st.context, st.signature, challenge.Scalar[:], challenge.Nonce[:])
}

// Check returns nil if the signer's two moves prove the statement, and otherwise the reason why they do not.
func (st *Statement) Check(commitment []byte, challenge Challenge, response []byte) error {
	pointCount, scalarCount, holds := 2, 1, st.confirms
	if st.kind == Disavow {
		pointCount, scalarCount, holds = 3, 2, st.disavows
	}
	points, ok := decodePoints(commitment, pointCount)
	if !ok {
		return fmt.Errorf("the signer's commitment is not %d compressed points of P-256", pointCount)
	}
	scalars, ok := decodeScalars(response, scalarCount)
	if !ok {
		return fmt.Errorf("the signer's response is not %d bytes of scalars below the order of P-256", scalarCount*scalarSize)
	}
	c := curve.NewScalar().SetBigInt(new(big.Int).SetBytes(challenge.Scalar[:]))
	if !holds(points, c, scalars) {
		return errEquations
	}
	return nil
}

// confirms checks zG = A + cY and zM = B + cS.
func (st *Statement) confirms(commitment []group.Element, c group.Scalar, response []group.Scalar) bool {
	a, b, z := commitment[0], commitment[1], response[0]
	return mul(z, curve.Generator()).IsEqual(add(a, mul(c, st.key.y))) &&
		mul(z, st.m).IsEqual(add(b, mul(c, st.s)))
}

// disavows checks z1·G = A + z2·Y and z1·M = B + cC + z2·S.
func (st *Statement) disavows(commitment []group.Element, c group.Scalar, response []group.Scalar) bool {
	blinded, a, b, z1, z2 := commitment[0], commitment[1], commitment[2], response[0], response[1]
	return mul(z1, curve.Generator()).IsEqual(add(a, mul(z2, st.key.y))) &&
		mul(z1, st.m).IsEqual(add(add(b, mul(c, blinded)), mul(z2, st.s)))
}

func mul(k group.Scalar, p group.Element) group.Element { return curve.NewElement().Mul(p, k) }

func add(p, q group.Element) group.Element { return curve.NewElement().Add(p, q) }
