package isosign

import (
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"errors"
	"math/big"
	"slices"
)

const (
	// p256Size is the size of a coordinate or a scalar of P-256.
	p256Size = 32
	// p256Identifier is the AlgorithmIdentifier of RFC 5480: id-ecPublicKey and the named curve.
	p256Identifier = "\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07"
)

var (
	ecdsaKeyForm           = keyForm{"\x30\x59" + p256Identifier + "\x03\x42\x00", 1 + 2*p256Size}
	ecdsaCompressedKeyForm = keyForm{"\x30\x39" + p256Identifier + "\x03\x22\x00", 1 + p256Size}
)

type ecdsaKey struct{ public *ecdsa.PublicKey }

// loadECDSA takes a point in any of the three forms that OpenSSL reads.
func loadECDSA(_, point []byte) (loadedKey, error) {
	var x, y *big.Int
	if len(point) == ecdsaCompressedKeyForm.bareSize {
		x, y = elliptic.UnmarshalCompressed(elliptic.P256(), point)
	} else {
		x, y = decodeFullPoint(point)
	}
	if x == nil {
		return nil, errors.New("it is not a point of P-256")
	}
	return ecdsaKey{&ecdsa.PublicKey{Curve: elliptic.P256(), X: x, Y: y}}, nil
}

// decodeFullPoint reads a point that has both coordinates, or returns nil. Its
// first byte is 4 or, in the hybrid form of X9.62, 6 plus the parity of y.
func decodeFullPoint(point []byte) (x, y *big.Int) {
	form, coordinates := point[0], point[1:]
	if form != 4 && form != 6+coordinates[2*p256Size-1]&1 {
		return nil, nil
	}
	if _, err := ecdh.P256().NewPublicKey(slices.Concat([]byte{4}, coordinates)); err != nil {
		return nil, nil
	}
	return splitIntegers(coordinates)
}

// splitIntegers reads two big-endian integers of 32 bytes each.
func splitIntegers(pair []byte) (first, second *big.Int) {
	return new(big.Int).SetBytes(pair[:p256Size]), new(big.Int).SetBytes(pair[p256Size:])
}

// verify takes either sign of s, and only strict DER, as OpenSSL does.
func (k ecdsaKey) verify(message Message, signature []byte) error {
	if message.SignatureFormat == FormatP1363 {
		if err := checkSignatureSize(len(signature), 2*p256Size); err != nil {
			return err
		}
		if r, s := splitIntegers(signature); !ecdsa.Verify(k.public, message.Bytes, r, s) {
			return errMismatch
		}
		return nil
	}
	if ecdsa.VerifyASN1(k.public, message.Bytes, signature) {
		return nil
	}
	if len(signature) == 2*p256Size {
		return errors.New("it does not match as DER, and its 64 bytes suggest FormatP1363")
	}
	return errMismatch
}
