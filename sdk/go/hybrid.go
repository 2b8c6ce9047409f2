package isosign

import (
	"crypto/ed25519"
	"fmt"

	"example.org/isosign/internal/sqisign"
	"example.org/isosign/internal/xof"
)

const (
	hybridName = "sqisign-p324-ed25519"
	// bindingSize is the size of the hash that binds both halves to the whole key and the message.
	bindingSize = 64
)

// hybridHalves lists the algorithms whose encoded keys, in this order, make the body of the hybrid's key.
var hybridHalves = [2]*scheme{ed25519Scheme, sqisignP324Scheme}

func hybridBodySize() (size int) {
	for _, half := range hybridHalves {
		size += half.keyForms[0].encodedSize()
	}
	return size
}

// hybridKey is a key of sqisign-p324-ed25519, which docs/specifications/formats.md defines.
type hybridKey struct {
	encoded []byte
	halves  [2]verifier
}

func loadHybrid(encoded, body []byte) (loadedKey, error) {
	key := hybridKey{encoded: encoded}
	for i, half := range hybridHalves {
		form := half.keyForms[0]
		halfKey := body[:form.encodedSize()]
		body = body[form.encodedSize():]
		if string(halfKey[:len(form.prefix)]) != form.prefix {
			return nil, fmt.Errorf("its %s half does not start with %x", half.Name, form.prefix)
		}
		loaded, err := half.load(halfKey, halfKey[len(form.prefix):])
		if err != nil {
			return nil, fmt.Errorf("in its %s half, %w", half.Name, err)
		}
		key.halves[i] = loaded.(verifier)
	}
	return key, nil
}

func (k hybridKey) verify(message Message, signature []byte) error {
	wantSize := ed25519.SignatureSize + sqisign.P324.SignatureSize()
	if err := checkSignatureSize(signatureHeaderSize+len(signature), signatureHeaderSize+wantSize); err != nil {
		return err
	}
	binding := xof.Sum(bindingSize, hybridName, "binding", k.encoded, message.Context, message.Bytes)
	bound := Message{Bytes: append([]byte(hybridName), binding...)}
	// Ed25519 goes first, which makes most invalid signatures cheap to refuse.
	for i, half := range [][]byte{signature[:ed25519.SignatureSize], signature[ed25519.SignatureSize:]} {
		if err := k.halves[i].verify(bound, half); err != nil {
			return fmt.Errorf("in its %s half, %w", hybridHalves[i].Name, err)
		}
	}
	return nil
}
