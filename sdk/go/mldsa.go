package isosign

import "github.com/cloudflare/circl/sign/mldsa/mldsa65"

// mldsaKeyForm is the SubjectPublicKeyInfo with the identifier id-ml-dsa-65.
var mldsaKeyForm = keyForm{
	"\x30\x82\x07\xb2\x30\x0b\x06\x09\x60\x86\x48\x01\x65\x03\x04\x03\x12\x03\x82\x07\xa1\x00",
	mldsa65.PublicKeySize,
}

type mldsaKey struct {
	bare   []byte
	public *mldsa65.PublicKey
}

func loadMLDSA(_, bare []byte) (loadedKey, error) {
	key := mldsaKey{bare, new(mldsa65.PublicKey)}
	return key, key.public.UnmarshalBinary(bare)
}

// verify is ML-DSA.Verify of FIPS 204, which has a context string and no prehash.
func (k mldsaKey) verify(message Message, signature []byte) error {
	if err := checkSignatureSize(len(signature), mldsa65.SignatureSize); err != nil {
		return err
	}
	if !mldsa65.Verify(k.public, message.Bytes, message.Context, signature) {
		return errMismatch
	}
	return nil
}
