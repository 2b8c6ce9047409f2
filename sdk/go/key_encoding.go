package isosign

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/crypto/cryptobyte"
	"golang.org/x/crypto/cryptobyte/asn1"
)

const (
	// headerTag is the first byte of a header. The second is the algorithm's id.
	headerTag     = 0x01
	keyHeaderSize = 2
)

// A keyForm is one encoding of a public key: a fixed prefix, and then the bare
// key. The prefix is a header, or the start of a DER SubjectPublicKeyInfo.
type keyForm struct {
	prefix   string
	bareSize int
}

func (f keyForm) encodedSize() int { return len(f.prefix) + f.bareSize }

func headerForm(id byte, bareSize int) keyForm {
	return keyForm{string([]byte{headerTag, id}), bareSize}
}

// hasHeader reports whether an encoded key starts with a header, and so is not DER.
func hasHeader(encoded []byte) bool {
	return len(encoded) >= keyHeaderSize && encoded[0] == headerTag
}

// identifyKey returns the algorithm of an encoded key, and the bare key within it.
func identifyKey(encoded []byte) (*scheme, []byte, error) {
	for _, s := range schemes {
		for _, form := range s.keyForms {
			bare, found := bytes.CutPrefix(encoded, []byte(form.prefix))
			if !found {
				continue
			}
			if len(bare) != form.bareSize {
				return nil, nil, fmt.Errorf("a public key of %s has %d bytes, and this one has %d",
					s.Name, form.encodedSize(), len(encoded))
			}
			return s, bare, nil
		}
	}
	if !hasHeader(encoded) {
		return nil, nil, errors.New("the key has no header, and is not a SubjectPublicKeyInfo of ed25519, ecdsa-p256 or ml-dsa-65")
	}
	if name, ok := unsupportedAlgorithms[encoded[1]]; ok {
		return nil, nil, unsupportedError(name)
	}
	return nil, nil, fmt.Errorf("the key's header has the unknown algorithm id %d", encoded[1])
}

// encodeBareKey adds the prefix to a bare key. It returns false if no bare key of this algorithm has that length.
func (s *scheme) encodeBareKey(bare []byte) ([]byte, bool) {
	for _, form := range s.keyForms {
		if len(bare) == form.bareSize {
			return slices.Concat([]byte(form.prefix), bare), true
		}
	}
	return nil, false
}

// isDER reports whether data is one SEQUENCE that starts with another, as a
// SubjectPublicKeyInfo and a certificate both are.
func isDER(data cryptobyte.String) bool {
	var contents cryptobyte.String
	return data.ReadASN1(&contents, asn1.SEQUENCE) && data.Empty() && contents.SkipASN1(asn1.SEQUENCE)
}

// keyOfCertificate returns the SubjectPublicKeyInfo of an X.509 certificate
// (RFC 5280, section 4.1), and checks only the structure around it. The package
// crypto/x509 would refuse some keys that we take, such as compressed points.
func keyOfCertificate(der cryptobyte.String) ([]byte, bool) {
	var certificate, signed, key cryptobyte.String
	ok := der.ReadASN1(&certificate, asn1.SEQUENCE) && der.Empty() &&
		certificate.ReadASN1(&signed, asn1.SEQUENCE) &&
		certificate.SkipASN1(asn1.SEQUENCE) && // signatureAlgorithm
		certificate.SkipASN1(asn1.BIT_STRING) && // signatureValue
		certificate.Empty() &&
		signed.SkipOptionalASN1(asn1.Tag(0).Constructed().ContextSpecific()) && // version
		signed.SkipASN1(asn1.INTEGER) && // serialNumber
		signed.SkipASN1(asn1.SEQUENCE) && // signature
		signed.SkipASN1(asn1.SEQUENCE) && // issuer
		signed.SkipASN1(asn1.SEQUENCE) && // validity
		signed.SkipASN1(asn1.SEQUENCE) && // subject
		signed.ReadASN1Element(&key, asn1.SEQUENCE)
	return key, ok
}
