package connect

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"log"
	"net"
	"os"
	"sync"

	"google.golang.org/grpc/credentials"
)

// reloadingTLS reads the TLS files before each handshake, and keeps the old ones
// if the new ones cannot be loaded. A tls.Config could reload the certificate,
// but it has no callback for the CA.
type reloadingTLS struct {
	credentials.TransportCredentials // The first credentials supply the other methods.
	files                            Options

	mutex  sync.Mutex // Guards newest.
	newest credentials.TransportCredentials
}

func (r *reloadingTLS) ClientHandshake(ctx context.Context, authority string, conn net.Conn) (net.Conn, credentials.AuthInfo, error) {
	return r.reload().ClientHandshake(ctx, authority, conn)
}

func (r *reloadingTLS) Clone() credentials.TransportCredentials {
	return &reloadingTLS{TransportCredentials: r.TransportCredentials.Clone(), files: r.files, newest: r.reload()}
}

func (r *reloadingTLS) reload() credentials.TransportCredentials {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if loaded, err := loadTLS(r.files); err != nil {
		log.Printf("The old TLS files stay in use: %v", err)
	} else {
		r.newest = loaded
	}
	return r.newest
}

func loadTLS(files Options) (credentials.TransportCredentials, error) {
	cert, err := readPEM(files.Cert)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert: %w", err)
	}
	key, err := readPEM(files.Key)
	if err != nil {
		return nil, fmt.Errorf("--tls-key: %w", err)
	}
	identity, err := tls.X509KeyPair(cert, key)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	ca, err := readPEM(files.CA)
	if err != nil {
		return nil, fmt.Errorf("--tls-ca: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(ca) {
		return nil, fmt.Errorf("--tls-ca: no certificate in %s", files.CA)
	}
	return credentials.NewTLS(&tls.Config{Certificates: []tls.Certificate{identity}, RootCAs: roots}), nil
}

// readPEM refuses a file that ends inside a block. Go's parsers would skip that
// block, and so accept part of a half-written chain or CA bundle.
func readPEM(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	block, rest := pem.Decode(text)
	for block != nil {
		block, rest = pem.Decode(rest)
	}
	if bytes.Contains(rest, []byte("-----BEGIN")) {
		return nil, fmt.Errorf("%s ends inside a PEM block", path)
	}
	return text, err
}
