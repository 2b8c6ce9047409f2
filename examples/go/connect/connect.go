// Package connect opens a channel to isosignd with mutual TLS.
package connect

import (
	"crypto/tls"
	"crypto/x509"
	"flag"
	"fmt"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
)

// ServiceConfig spreads calls over every address of the server's name, and
// retries the calls that change nothing. gRPC waits as long as the server's
// grpc-retry-pushback-ms asks, and never past the call's deadline.
const ServiceConfig = `{
  "loadBalancingConfig": [{"round_robin": {}}],
  "methodConfig": [{
    "name": [{"service": "isosign.v1.SignerService"}],
    "retryPolicy": {
      "maxAttempts": 5,
      "initialBackoff": "0.1s",
      "maxBackoff": "2s",
      "backoffMultiplier": 2,
      "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"]
    }
  }]
}`

// Options name the server and the PEM files.
type Options struct{ Server, Cert, Key, CA string }

// Flags defines the isosign command's flags for a connection.
func Flags() *Options {
	var o Options
	flag.StringVar(&o.Server, "server", "localhost:50051", "`HOST:PORT` of isosignd")
	flag.StringVar(&o.Cert, "tls-cert", "", "the caller's certificate")
	flag.StringVar(&o.Key, "tls-key", "", "its private key")
	flag.StringVar(&o.CA, "tls-ca", "", "the CA of the server's certificate")
	return &o
}

// Dial makes a channel. Keep one for the life of the process.
func (o *Options) Dial() (*grpc.ClientConn, error) {
	identity, err := tls.LoadX509KeyPair(o.Cert, o.Key)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	ca, err := os.ReadFile(o.CA)
	if err != nil {
		return nil, fmt.Errorf("--tls-ca: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(ca) {
		return nil, fmt.Errorf("--tls-ca: no certificate in %s", o.CA)
	}
	config := &tls.Config{Certificates: []tls.Certificate{identity}, RootCAs: roots}
	return grpc.NewClient(o.Server,
		grpc.WithTransportCredentials(credentials.NewTLS(config)),
		grpc.WithDefaultServiceConfig(ServiceConfig),
		grpc.WithNoProxy())
}
