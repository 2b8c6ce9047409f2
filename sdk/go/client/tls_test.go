package client

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/peer"

	pb "example.org/isosign/isosignv1"
)

// tlsFiles holds the contents of the three TLS files. Nil is a missing file.
type tlsFiles struct{ cert, key, ca []byte }

// newTLSFiles makes a new CA, and a certificate for "replicas" that both ends of
// a connection can use.
func newTLSFiles(t *testing.T, lifetime time.Duration) tlsFiles {
	caPublic, caKey, err := ed25519.GenerateKey(rand.Reader)
	must(t, err)
	public, key, err := ed25519.GenerateKey(rand.Reader)
	must(t, err)
	ca := &x509.Certificate{NotAfter: time.Now().Add(24 * time.Hour), Subject: pkix.Name{CommonName: "ca"}, IsCA: true, BasicConstraintsValid: true}
	leaf := &x509.Certificate{NotAfter: time.Now().Add(lifetime), DNSNames: []string{"replicas"}}
	caDER, err := x509.CreateCertificate(rand.Reader, ca, ca, caPublic, caKey)
	must(t, err)
	leafDER, err := x509.CreateCertificate(rand.Reader, leaf, ca, public, caKey)
	must(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	encode := func(label string, der []byte) []byte { return pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}) }
	return tlsFiles{encode("CERTIFICATE", leafDER), encode("PRIVATE KEY", keyDER), encode("CERTIFICATE", caDER)}
}

// options writes the files in a new folder, and returns options that name them.
func (f tlsFiles) options(t *testing.T) Options {
	folder := t.TempDir()
	o := Options{TLSCert: filepath.Join(folder, "cert"), TLSKey: filepath.Join(folder, "key"), TLSCA: filepath.Join(folder, "ca")}
	f.write(t, o)
	return o
}

func (f tlsFiles) write(t *testing.T, o Options) {
	for path, text := range map[string][]byte{o.TLSCert: f.cert, o.TLSKey: f.key, o.TLSCA: f.ca} {
		must(t, os.RemoveAll(path))
		if text != nil {
			must(t, os.WriteFile(path, text, 0o600))
		}
	}
}

// serve starts a mock that shows these files and trusts their CA. It answers Sign
// with the caller's certificate in place of a signature.
func (f tlsFiles) serve(t *testing.T) *mock {
	identity, err := tls.X509KeyPair(f.cert, f.key)
	must(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(f.ca)
	config := &tls.Config{Certificates: []tls.Certificate{identity}, ClientCAs: roots, ClientAuth: tls.RequireAndVerifyClientCert}
	return startMock(t, handlers{"Sign": unary(func(ctx context.Context, _ *pb.SignRequest) (*pb.SignResponse, error) {
		caller, _ := peer.FromContext(ctx)
		return &pb.SignResponse{Signature: caller.AuthInfo.(credentials.TLSInfo).State.PeerCertificates[0].Raw}, nil
	})}, grpc.Creds(credentials.NewTLS(config)))
}

// wantInUse forces a new connection, to a replica that trusts only these files.
func (f tlsFiles) wantInUse(t *testing.T, c *Client, n *names) {
	t.Helper()
	replica := f.serve(t)
	n.resolveTo(replica)
	if want, _ := pem.Decode(f.cert); !bytes.Equal(reach(t, c, replica), want.Bytes) {
		t.Error("the client showed another certificate")
	}
}

// logLines is a log's destination, with room for every line that a test causes.
type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func TestRenewedFilesAreUsedOnceTheyAreValidTogether(t *testing.T) {
	first, old, next := newTLSFiles(t, time.Hour), newTLSFiles(t, time.Hour), newTLSFiles(t, time.Hour)
	half := func(text []byte) []byte { return text[:len(text)/2] }
	andAlso := func(text, more []byte) []byte { return append(bytes.Clone(text), more...) }
	for name, broken := range map[string]tlsFiles{
		"half a certificate":     {half(next.cert), next.key, next.ca},
		"half a chain":           {andAlso(next.cert, half(old.ca)), next.key, next.ca},
		"half a key":             {next.cert, half(next.key), next.ca},
		"the old key":            {next.cert, old.key, next.ca},
		"half a CA":              {next.cert, next.key, half(next.ca)},
		"half a CA bundle":       {next.cert, next.key, andAlso(next.ca, half(old.ca))},
		"half a BEGIN line":      {next.cert, next.key, andAlso(next.ca, old.ca[:7])},
		"an empty CA":            {next.cert, next.key, []byte{}},
		"a missing key":          {next.cert, nil, next.ca},
		"an expired certificate": newTLSFiles(t, -time.Hour),
	} {
		t.Run(name, func(t *testing.T) {
			log := make(logLines, 100)
			options := first.options(t)
			options.Logger = slog.New(slog.NewTextHandler(log, nil))
			replica := first.serve(t)
			c, names := connectByName(t, options, replica)
			reach(t, c, replica)
			old.write(t, options)
			old.wantInUse(t, c, names)

			broken.write(t, options)
			old.wantInUse(t, c, names)
			old.wantInUse(t, c, names)
			if len(log) != 1 || !strings.Contains(<-log, "the old TLS files stay in use") {
				t.Error("the fault was not logged exactly once")
			}
			_, err := New(options)
			wantError(t, err, codes.InvalidArgument, filepath.Dir(options.TLSCA))

			next.write(t, options)
			next.wantInUse(t, c, names)
		})
	}
}

func TestAByteOrderMarkIsIgnored(t *testing.T) {
	files := newTLSFiles(t, time.Hour)
	marked := files
	for _, file := range []*[]byte{&marked.cert, &marked.key, &marked.ca} {
		*file = append([]byte("\uFEFF"), *file...)
	}
	replica := files.serve(t)
	c, _ := connectByName(t, marked.options(t), replica)
	reach(t, c, replica)
}

func TestAPipeIsReadOnlyOnce(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no /dev/fd")
	}
	files := newTLSFiles(t, time.Hour)
	reader, writer, err := os.Pipe()
	must(t, err)
	defer reader.Close()
	_, err = writer.Write(files.key)
	must(t, err)
	must(t, writer.Close())

	log := make(logLines, 100)
	options := files.options(t)
	options.TLSKey, options.Logger = fmt.Sprint("/dev/fd/", reader.Fd()), slog.New(slog.NewTextHandler(log, nil))
	replica := files.serve(t)
	c, _ := connectByName(t, options, replica)
	reach(t, c, replica)
	if len(log) != 0 {
		t.Error(<-log)
	}
}

func TestAFailedHandshakeNamesItsCause(t *testing.T) {
	ours, theirs, expired := newTLSFiles(t, time.Hour), newTLSFiles(t, time.Hour), newTLSFiles(t, -time.Hour)
	named := func(files tlsFiles, name string) Options {
		options := files.options(t)
		options.TLSServerName = name
		return options
	}
	server := ours.serve(t)
	reach(t, server.connect(t, named(ours, "replicas")), server)

	for _, row := range []struct {
		server  *mock
		options Options
		cause   string
	}{
		{server, named(ours, ""), "TLS name"},
		{server, named(ours, "other"), "TLS name"},
		{server, named(ours, "::1"), "TLS name"},
		{server, named(theirs, "replicas"), "TLS trust: the server's certificate"},
		{server, named(tlsFiles{theirs.cert, theirs.key, ours.ca}, "replicas"), "TLS trust: it closed the connection"},
		{server, Options{}, "it closed the connection; if it uses mutual TLS"},
		{expired.serve(t), named(tlsFiles{ours.cert, ours.key, expired.ca}, "replicas"), "TLS expiry"},
		{startMock(t, nil), named(ours, "replicas"), "the TLS handshake failed"},
	} {
		_, err := row.server.connect(t, row.options).Sign(t.Context(), someKey, someMessage)
		wantError(t, err, codes.Unavailable, "cannot reach "+row.server.address+": "+row.cause)
	}
}
