package isosign

import "errors"

var (
	// ErrInvalidSignature matches every verdict that a signature is invalid.
	// An error that does not match it means that there is no verdict, as when
	// the algorithm cannot take the message or the context string.
	ErrInvalidSignature = errors.New("isosign: the signature is invalid")

	// ErrUnknownKey matches an invalid signature whose header names none of the
	// key's versions. The key may have been rotated, so fetch it again. Such an
	// error matches ErrInvalidSignature too. A signature that has no header
	// never gives it.
	ErrUnknownKey = errors.New("its header names another key, or another version of this one")

	// ErrUnsupportedAlgorithm matches the error for an algorithm that isosign
	// has and this module lacks: isopok, and the broken schemes.
	ErrUnsupportedAlgorithm = errors.New("the Go module does not implement this algorithm")
)
