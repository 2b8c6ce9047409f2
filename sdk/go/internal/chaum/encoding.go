package chaum

import (
	"bytes"
	"crypto/elliptic"
	"errors"
	"math/big"

	"github.com/cloudflare/circl/group"
)

const (
	// PointSize is the size of a compressed point, and so of a signature.
	PointSize  = 33
	scalarSize = 32
)

var (
	curve     = group.P256
	order     = elliptic.P256().Params().N
	keyHeader = []byte{1, 2}
)

// PublicKey is the point Y = xG, for the signer's private scalar x.
type PublicKey struct {
	encoded []byte
	y       group.Element
}

// ParsePublicKey reads a key that has its header.
func ParsePublicKey(encoded []byte) (*PublicKey, error) {
	if body, ok := bytes.CutPrefix(encoded, keyHeader); ok {
		if points, ok := decodePoints(body, 1); ok {
			return &PublicKey{bytes.Clone(encoded), points[0]}, nil
		}
	}
	return nil, errors.New("it is not a header and a compressed point of P-256")
}

// decodePoints reads exactly count points. CIRCL's identity is one byte long,
// so 33 bytes never give it, which is what Disavow needs of C.
func decodePoints(data []byte, count int) ([]group.Element, bool) {
	if len(data) != count*PointSize {
		return nil, false
	}
	points := make([]group.Element, count)
	for i := range points {
		points[i] = curve.NewElement()
		if points[i].UnmarshalBinary(data[i*PointSize:][:PointSize]) != nil {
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
