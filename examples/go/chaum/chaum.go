// Package chaum checks Confirm and Disavow proofs of chaum-p256, as
// docs/specifications/undeniable.md defines them. It shares no code with the server.
package chaum

import (
	"bytes"
	"crypto/elliptic"
	"crypto/sha512"
	"encoding/binary"
	"errors"
	"math/big"

	"github.com/cloudflare/circl/group"
	"github.com/cloudflare/circl/xof"
)

const (
	algorithm  = "chaum-p256"
	dst        = "isosign-v1-chaum-p256-P256_XMD:SHA-256_SSWU_RO_"
	pointSize  = 33
	scalarSize = 32
	nonceSize  = 32
	maxContext = 255
)

var (
	curve     = group.P256
	order     = elliptic.P256().Params().N
	keyHeader = []byte{1, 2}
)

// Kind is what the signer is asked to prove. It is hashed as it is spelt.
type Kind string

const (
	Confirm Kind = "confirm" // The signature was made with the key.
	Disavow Kind = "disavow" // The signature was not made with the key.
)

// Claim is a statement that a signature is, or is not, the signer's.
type Claim struct {
	Kind      Kind
	KeyName   string
	PublicKey []byte            // The key with its header, from a source that you trust.
	Digest    [sha512.Size]byte // The digest of the message.
	Context   []byte
	Signature []byte
}

// decodePoints reads exactly count points. CIRCL's identity is one byte long,
// so 33 bytes never give it, which is what Disavow needs of C.
func decodePoints(data []byte, count int) ([]group.Element, bool) {
	if len(data) != count*pointSize {
		return nil, false
	}
	points := make([]group.Element, count)
	for i := range points {
		points[i] = curve.NewElement()
		if points[i].UnmarshalBinary(data[i*pointSize:][:pointSize]) != nil {
			return nil, false
		}
	}
	return points, true
}

// decodeScalars reads exactly count scalars, each below the order.
func decodeScalars(data []byte, count int) ([]group.Scalar, bool) {
	if len(data) != count*scalarSize {
		return nil, false
	}
	scalars := make([]group.Scalar, count)
	for i := range scalars {
		value := new(big.Int).SetBytes(data[i*scalarSize:][:scalarSize])
		if value.Cmp(order) >= 0 {
			return nil, false
		}
		scalars[i] = curve.NewScalar().SetBigInt(value)
	}
	return scalars, true
}

func decodePublicKey(key []byte) (group.Element, error) {
	if bytes.HasPrefix(key, keyHeader) {
		if points, ok := decodePoints(key[len(keyHeader):], 1); ok {
			return points[0], nil
		}
	}
	return nil, errors.New("not a public key of " + algorithm)
}

// messagePoint returns M, which the signer multiplies by its private scalar.
func (c Claim) messagePoint() group.Element {
	var msg []byte
	for _, field := range [][]byte{c.PublicKey, c.Context, c.Digest[:]} {
		msg = append(append(msg, byte(len(field))), field...)
	}
	return curve.HashToElement(msg, []byte(dst))
}

// commit returns the verifier's commitment to the claim and its challenge.
func (c Claim) commit(challenge, nonce []byte) []byte {
	shake := xof.SHAKE256.New()
	for _, field := range [][]byte{
		[]byte("isosign-v1"), []byte(algorithm), []byte("verifier commitment"), []byte(c.Kind),
		c.PublicKey, c.Digest[:], c.Context, c.Signature, challenge, nonce,
	} {
		shake.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(field))))
		shake.Write(field)
	}
	commitment := make([]byte, 32)
	shake.Read(commitment)
	return commitment
}

// statement holds a claim's points: Y = xG, M, and S, which may or may not be xM.
type statement struct{ y, m, s group.Element }

func mul(k group.Scalar, p group.Element) group.Element { return curve.NewElement().Mul(p, k) }

// balances reports whether left = a + b.
func balances(left, a, b group.Element) bool { return left.IsEqual(curve.NewElement().Add(a, b)) }

// confirmed checks zG = A + cY and zM = B + cS.
func (st statement) confirmed(commitment []byte, c group.Scalar, response []byte) bool {
	points, pointsOK := decodePoints(commitment, 2)
	scalars, scalarsOK := decodeScalars(response, 1)
	if !pointsOK || !scalarsOK {
		return false
	}
	a, b, z := points[0], points[1], scalars[0]
	return balances(mul(z, curve.Generator()), a, mul(c, st.y)) &&
		balances(mul(z, st.m), b, mul(c, st.s))
}

// disavowed checks z1·G = A + z2·Y and z1·M = B + cC + z2·S.
func (st statement) disavowed(commitment []byte, c group.Scalar, response []byte) bool {
	points, pointsOK := decodePoints(commitment, 3)
	scalars, scalarsOK := decodeScalars(response, 2)
	if !pointsOK || !scalarsOK {
		return false
	}
	blinded, a, b, z1, z2 := points[0], points[1], points[2], scalars[0], scalars[1]
	return balances(mul(z1, curve.Generator()), a, mul(z2, st.y)) &&
		balances(mul(z1, st.m), curve.NewElement().Add(b, mul(c, blinded)), mul(z2, st.s))
}
