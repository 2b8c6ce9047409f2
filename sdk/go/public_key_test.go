package isosign

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func twoVersions(t testing.TB) *PublicKey {
	all := readFrozen(t, "ed25519")
	return must(NewPublicKey([]KeyVersion{{"release", 2, all[0].encodedKey(t)}, {"release", 1, all[1].encodedKey(t)}}))(t)
}

func TestPEMAsPeopleSaveIt(t *testing.T) {
	want := twoVersions(t)
	file := string(want.PEM())
	for name, saved := range map[string]string{
		"no change":             file,
		"CRLF":                  strings.ReplaceAll(file, "\n", "\r\n"),
		"byte order marks":      strings.ReplaceAll(file, "Key:", "\uFEFFKey:"),
		"indentation":           strings.ReplaceAll(file, "\n", " \n\t"),
		"no final newline":      strings.TrimSpace(file),
		"text around it":        "0 is where this note starts.\n------\n" + file + "That is all.\n",
		"blank lines within it": strings.ReplaceAll(file, "\n", "\n\n"),
	} {
		if key, err := ParsePublicKey([]byte(saved)); err != nil || !reflect.DeepEqual(key.Versions(), want.Versions()) {
			t.Errorf("a file with %s is misread: %v", name, err)
		}
	}
}

func TestALabelBelongsToOneBlock(t *testing.T) {
	file := strings.Replace(string(twoVersions(t).PEM()), "Key: release\nVersion: 1\n", "Version: one\n", 1)
	if second := must(ParsePublicKey([]byte(file)))(t).Versions()[1]; second.KeyName != "" || second.Number != 0 {
		t.Errorf("a block with no labels is read as %q, version %d", second.KeyName, second.Number)
	}
}

func TestADamagedBlockIsNeverSkipped(t *testing.T) {
	file := twoVersions(t).PEM()
	for i := range file {
		for _, damaged := range [][]byte{slices.Delete(bytes.Clone(file), i, i+1), slices.Insert(bytes.Clone(file), i, '!')} {
			if key, err := ParsePublicKey(damaged); err == nil && len(key.Versions()) != 2 {
				t.Errorf("a version is lost from this file:\n%s", damaged)
			}
		}
	}
	for end := bytes.Index(file, []byte("Version: 1")) + len("Version: 1"); end < len(file)-1; end++ {
		_, err := ParsePublicKey(file[:end])
		expectError(t, err, "damaged")
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	standard, hybrid := readFrozen(t, "ed25519")[0], readFrozen(t, hybridName)[0]
	block := func(blockType string, data []byte) []byte {
		return pem.EncodeToMemory(&pem.Block{Type: blockType, Bytes: data})
	}
	noHint := hybrid.encodedKey(t)
	noHint[len(noHint)-1] = 0
	for cause, file := range map[string][]byte{
		"empty":                       nil,
		"exceeds 16 MiB":              slices.Concat(standard.file, bytes.Repeat([]byte{' '}, maxKeyFileSize+1-len(standard.file))),
		"UTF-16":                      {0xff, 0xfe, 'K', 0},
		"needs ParsePublicKeyAs":      []byte("AAAA"),
		"key 2 of 2: its algorithm":   slices.Concat(standard.file, hybrid.file),
		`"PRIVATE KEY"`:               slices.Concat(standard.file, block("PRIVATE KEY", []byte{1})),
		"what its type":               block(standardBlock, hybrid.encodedKey(t)),
		"no X.509 certificate":        block(certificateBlock, standard.encodedKey(t)),
		"not a SubjectPublicKeyInfo":  flipBit(standard.encodedKey(t), 8),
		"unknown algorithm id 200":    {1, 200, 0},
		"has 131 bytes, and this one": append(hybrid.encodedKey(t), '\n'),
		"ed25519 half does not start": flipBit(hybrid.encodedKey(t), 13),
		"p324 half does not start":    flipBit(hybrid.encodedKey(t), 47),
		"h = 0":                       noHint,
		"compressed point":            append([]byte{1, 2}, make([]byte, 33)...),
	} {
		_, err := ParsePublicKey(file)
		expectError(t, err, cause)
	}
	_, err := NewPublicKey(nil)
	expectError(t, err, "at least one version")
	_, err = NewPublicKey([]KeyVersion{{KeyName: "a\nVersion: 9", Encoded: standard.encodedKey(t)}})
	expectError(t, err, "one line")
}

func TestEveryFormOfAKeyHasOneFingerprint(t *testing.T) {
	for _, s := range schemes {
		f := readFrozen(t, s.Name)[0]
		want := f.key(t).Versions()[0]
		for _, file := range [][]byte{f.file, want.Encoded, want.Encoded[len(s.keyForms[0].prefix):]} {
			if got := must(ParsePublicKeyAs(file, s.Name))(t).Versions()[0]; !bytes.Equal(got.Fingerprint(), want.Fingerprint()) {
				t.Errorf("the form of %s with %d bytes has another fingerprint", s.Name, len(file))
			}
		}
	}
	// These two algorithms have keys of the same length.
	_, err := ParsePublicKeyAs(readFrozen(t, hybridName)[0].encodedKey(t), "sqisign-p500")
	expectError(t, err, "not sqisign-p500")
	_, err = ParsePublicKeyAs(make([]byte, 82), "sqisign-p324")
	expectError(t, err, "has 83")
	_, err = ParsePublicKeyAs(make([]byte, 32), "rsa")
	expectError(t, err, `no algorithm is named "rsa"`)
}

// makeCertificate returns a self-signed certificate, which has long expired, and its key.
func makeCertificate(t testing.TB, seed byte, extension []byte) (certificate, key []byte) {
	private := ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
	template := &x509.Certificate{SerialNumber: big.NewInt(1), SubjectKeyId: extension}
	return must(x509.CreateCertificate(nil, template, template, private.Public(), private))(t),
		must(x509.MarshalPKIXPublicKey(private.Public()))(t)
}

func TestTheFirstCertificateSuppliesTheKey(t *testing.T) {
	otherKey := readFrozen(t, "ed25519")[0].file
	// The PEM inside this certificate must not be read as the file's key.
	leaf, want := makeCertificate(t, 1, append([]byte("\n"), otherKey...))
	issuer, _ := makeCertificate(t, 2, nil)
	chain := slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: certificateBlock, Bytes: leaf}),
		pem.EncodeToMemory(&pem.Block{Type: certificateBlock, Bytes: issuer}))
	for _, file := range [][]byte{leaf, chain} {
		if versions := must(ParsePublicKey(file))(t).Versions(); len(versions) != 1 || !bytes.Equal(versions[0].Encoded, want) {
			t.Errorf("the certificate gives %v", versions)
		}
	}
	_, err := ParsePublicKey(slices.Concat(chain, otherKey))
	expectError(t, err, "certificate of another key")
}

func TestAKeySharesNoMemoryWithItsCaller(t *testing.T) {
	f := readFrozen(t, "ed25519")[0]
	encoded := f.encodedKey(t)
	key := must(ParsePublicKey(encoded))(t)
	clear(encoded)
	clear(key.Versions()[0].Encoded)
	expectValid(t, "the signature", key, Message{Bytes: f.message}, f.signature)
}
