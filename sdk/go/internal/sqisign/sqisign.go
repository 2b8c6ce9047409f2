// Package sqisign verifies signatures of SQIsign 3.0. It is a second
// implementation, written from docs/specifications/sqisign.md alone, which its
// comments call "the manual". It shares no code with the server.
//
// A verifier has no secrets, so nothing here runs in constant time. Every loop
// is bounded by the parameters of its level.
package sqisign

// Level is one of SQIsign's parameter sets.
type Level interface {
	// PublicKeySize is the size of a bare public key.
	PublicKeySize() int
	// SignatureSize is the size of every signature.
	SignatureSize() int
	// ParsePublicKey checks a bare public key, and computes its basis.
	ParsePublicKey(data []byte) (PublicKey, error)
}

// PublicKey is a checked public key. It is safe for concurrent use.
type PublicKey interface {
	// Verify returns nil if the signature is valid, and otherwise the reason why it is not.
	Verify(message, signature []byte) error
}

// These are the levels I, III and V.
var (
	P324 Level = &level[element324]{field: newField[element324](3, 324), lambda: 128, e: 196}
	P500 Level = &level[element500]{field: newField[element500](27, 500), lambda: 192, e: 302}
	P664 Level = &level[element664]{field: newField[element664](17, 664), lambda: 256, e: 400}
)

// level is a column of the manual's "Parameters".
type level[E element[E]] struct {
	*field[E]
	lambda int // The number of bits in the challenge.
	e      int // The length of the response's chain.
}
