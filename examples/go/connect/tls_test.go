package connect

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"math/big"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// pemFiles holds the contents of the three TLS files. Nil is a missing file.
type pemFiles struct{ cert, key, ca []byte }

// newFiles makes a new CA, and a certificate that both ends of a connection use.
func newFiles(t *testing.T) pemFiles {
	caPublic, caKey, err := ed25519.GenerateKey(rand.Reader)
	must(t, err)
	public, key, err := ed25519.GenerateKey(rand.Reader)
	must(t, err)
	encode := func(label string, der []byte) []byte {
		return pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der})
	}
	expiry := time.Now().Add(24 * time.Hour)
	ca := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: expiry,
		Subject: pkix.Name{CommonName: "ca"}, IsCA: true, BasicConstraintsValid: true}
	leaf := &x509.Certificate{SerialNumber: big.NewInt(2), NotAfter: expiry, DNSNames: []string{"replicas"}}
	caDER, err := x509.CreateCertificate(rand.Reader, ca, ca, caPublic, caKey)
	must(t, err)
	leafDER, err := x509.CreateCertificate(rand.Reader, leaf, ca, public, caKey)
	must(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	return pemFiles{encode("CERTIFICATE", leafDER), encode("PRIVATE KEY", keyDER), encode("CERTIFICATE", caDER)}
}

func newOptions(t *testing.T) Options {
	folder := t.TempDir()
	return Options{"test:///replicas", filepath.Join(folder, "cert"), filepath.Join(folder, "key"), filepath.Join(folder, "ca")}
}

func (f pemFiles) write(t *testing.T, o Options) {
	for path, text := range map[string][]byte{o.Cert: f.cert, o.Key: f.key, o.CA: f.ca} {
		must(t, os.RemoveAll(path))
		if text != nil {
			must(t, os.WriteFile(path, text, 0o600))
		}
	}
}

// expectFiles forces a new connection, to a replica that trusts only these files.
func (c caller) expectFiles(t *testing.T, files pemFiles) {
	t.Helper()
	r := startReplica(t, files, serving)
	c.names.UpdateState(addressesOf(r))
	want, _ := pem.Decode(files.cert)
	for r.calls.Load() == 0 {
		reply, err := c.sign(1)
		must(t, err)
		if r.calls.Load() > 0 && !bytes.Equal(reply.Signature, want.Bytes) {
			t.Error("the caller showed another certificate")
		}
	}
}

func TestReplacedFilesAreUsedOnceTheyAreWhole(t *testing.T) {
	first, old, next := newFiles(t), newFiles(t), newFiles(t)
	half := func(text []byte) []byte { return text[:len(text)/2] }
	andAHalf := func(text []byte) []byte { return append(bytes.Clone(text), half(old.ca)...) }
	for name, broken := range map[string]pemFiles{
		"half a certificate": {half(next.cert), next.key, next.ca},
		"half a chain":       {andAHalf(next.cert), next.key, next.ca},
		"half a key":         {next.cert, half(next.key), next.ca},
		"the old key":        {next.cert, old.key, next.ca},
		"half a CA":          {next.cert, next.key, half(next.ca)},
		"half a CA bundle":   {next.cert, next.key, andAHalf(next.ca)},
		"an empty CA":        {next.cert, next.key, []byte{}},
		"a missing key":      {next.cert, nil, next.ca},
	} {
		t.Run(name, func(t *testing.T) {
			r := startReplica(t, first, serving)
			c := dial(t, first, r)
			c.reach(t, r)
			old.write(t, c.Options)
			c.expectFiles(t, old)

			broken.write(t, c.Options)
			c.expectFiles(t, old)
			if _, err := c.Dial(); err == nil {
				t.Error("Dial accepted the files, though it has no old ones to keep")
			}

			next.write(t, c.Options)
			c.expectFiles(t, next)
		})
	}
}
