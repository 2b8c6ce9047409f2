package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"regexp"
	"sync"
	"time"

	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
)

var dnsName = regexp.MustCompile(`^[\w-][\w.-]*$`)

// newCredentials returns mutual TLS, or plain text if the options name no files.
func newCredentials(o Options) (credentials.TransportCredentials, error) {
	switch name := o.TLSServerName; {
	case !o.usesTLS() && name == "":
		return insecure.NewCredentials(), nil
	case o.TLSCert == "" || o.TLSKey == "" || o.TLSCA == "":
		return nil, errors.New("mutual TLS needs all three of TLSCert, TLSKey and TLSCA")
	case name != "" && !dnsName.MatchString(name) && net.ParseIP(name) == nil:
		return nil, fmt.Errorf("TLSServerName %q is not a DNS name or an IP address, without a port", name)
	}
	r := &reloadingTLS{
		TransportCredentials: credentials.NewTLS(nil),
		options:              o,
		cert:                 pemFile{path: o.TLSCert},
		key:                  pemFile{path: o.TLSKey},
		ca:                   pemFile{path: o.TLSCA},
	}
	var err error
	r.current, err = r.load()
	return r, err
}

// reloadingTLS reads the TLS files before each handshake, and keeps the old
// contents if the new ones cannot be used. A tls.Config could reload the
// certificate, but it has no callback for the CA.
type reloadingTLS struct {
	credentials.TransportCredentials // This supplies the methods that use no file.
	options                          Options

	mutex         sync.Mutex // Guards the fields below.
	cert, key, ca pemFile
	current       credentials.TransportCredentials
	lastWarning   string
}

func (r *reloadingTLS) ClientHandshake(ctx context.Context, authority string, conn net.Conn) (net.Conn, credentials.AuthInfo, error) {
	if r.options.TLSServerName != "" {
		authority = r.options.TLSServerName
	}
	return r.reload().ClientHandshake(ctx, authority, conn)
}

// Clone shares the receiver, since gRPC changes nothing in it.
func (r *reloadingTLS) Clone() credentials.TransportCredentials { return r }

// reload returns the newest credentials that could be loaded. It logs a fault
// once, however many connections meet it.
func (r *reloadingTLS) reload() credentials.TransportCredentials {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if loaded, err := r.load(); err == nil {
		r.current, r.lastWarning = loaded, ""
	} else if err.Error() != r.lastWarning {
		r.lastWarning = err.Error()
		r.options.Logger.Warn("isosign: the old TLS files stay in use", "error", err)
	}
	return r.current
}

func (r *reloadingTLS) load() (credentials.TransportCredentials, error) {
	cert, certErr := r.cert.read()
	key, keyErr := r.key.read()
	ca, caErr := r.ca.read()
	if err := errors.Join(certErr, keyErr, caErr); err != nil {
		return nil, fmt.Errorf("cannot read the TLS files: %w", err)
	}
	identity, err := tls.X509KeyPair(cert, key)
	if err != nil {
		return nil, fmt.Errorf("%s and %s are not a certificate and its key: %w", r.cert.path, r.key.path, err)
	}
	leaf, err := x509.ParseCertificate(identity.Certificate[0])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.cert.path, err)
	}
	if now := time.Now(); now.Before(leaf.NotBefore) || now.After(leaf.NotAfter) {
		return nil, fmt.Errorf("TLS expiry: the certificate in %s is valid only from %s to %s",
			r.cert.path, leaf.NotBefore.Format(time.RFC3339), leaf.NotAfter.Format(time.RFC3339))
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(ca) {
		return nil, fmt.Errorf("%s holds no CA certificate", r.ca.path)
	}
	return credentials.NewTLS(&tls.Config{
		RootCAs: roots,
		// Config.Certificates would withhold a certificate from a CA that the
		// server does not list, and the server could not log what was wrong.
		GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &identity, nil },
	}), nil
}

// pemFile is a PEM file that may be replaced, or a pipe that is read only once.
type pemFile struct {
	path     string
	fromPipe []byte
}

// read refuses a file that ends inside a block. Go's parsers would skip that
// block, and so accept part of a half-written chain or CA bundle.
func (f *pemFile) read() ([]byte, error) {
	if f.fromPipe != nil {
		return f.fromPipe, nil
	}
	info, err := os.Stat(f.path)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(f.path)
	if err != nil {
		return nil, err
	}
	// Some editors add a byte order mark, and joining files leaves it on any line.
	text = bytes.ReplaceAll(text, []byte("\uFEFF"), nil)
	block, rest := pem.Decode(text)
	for block != nil {
		block, rest = pem.Decode(rest)
	}
	if bytes.Contains(rest, []byte("-----BEGIN")) || bytes.HasPrefix(bytes.TrimSpace(rest), []byte("-")) {
		return nil, fmt.Errorf("%s ends inside a PEM block", f.path)
	}
	if !info.Mode().IsRegular() {
		f.fromPipe = text
	}
	return text, nil
}
