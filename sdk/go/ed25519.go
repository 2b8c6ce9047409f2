package isosign

import "crypto/ed25519"

// ed25519KeyForm is the SubjectPublicKeyInfo of RFC 8410.
var ed25519KeyForm = keyForm{"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00", ed25519.PublicKeySize}

type ed25519Key ed25519.PublicKey

// loadEd25519 takes any 32 bytes, as OpenSSL does. If they are no point, every signature is invalid.
func loadEd25519(_, bare []byte) (loadedKey, error) { return ed25519Key(bare), nil }

// verify relies on crypto/ed25519 having OpenSSL's rules: the key's y is
// reduced, S must be below the order, and the equation has no cofactor.
func (k ed25519Key) verify(message Message, signature []byte) error {
	if err := checkSignatureSize(len(signature), ed25519.SignatureSize); err != nil {
		return err
	}
	if !ed25519.Verify(ed25519.PublicKey(k), message.Bytes, signature) {
		return errMismatch
	}
	return nil
}
