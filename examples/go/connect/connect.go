// Package connect opens a channel to isosignd with mutual TLS.
package connect

import (
	"flag"

	"google.golang.org/grpc"
	_ "google.golang.org/grpc/health" // Without this, gRPC ignores healthCheckConfig.
)

// ServiceConfig spreads calls over the replicas whose health is SERVING, and
// retries the calls that change nothing. gRPC waits as long as the server's
// grpc-retry-pushback-ms asks, and never past the call's deadline.
//
// When no replica is serving, a call is not sent, and ends with gRPC's own
// Unavailable after its retries. Such a replica can still explain its fault and
// verify with a supplied public key. To reach it, open a second channel with
// grpc.WithDisableHealthCheck.
const ServiceConfig = `{
  "loadBalancingConfig": [{"round_robin": {}}],
  "healthCheckConfig": {"serviceName": ""},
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

// retryBufferSize is the size of the largest request that the server accepts.
// gRPC retries only a request that fits its buffer, which is 256 KiB by default.
const retryBufferSize = 5 << 20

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

// Dial makes a channel. Keep one for the life of the process: it reads the TLS
// files again for each new connection.
func (o *Options) Dial() (*grpc.ClientConn, error) {
	first, err := loadTLS(*o)
	if err != nil {
		return nil, err
	}
	return grpc.NewClient(o.Server,
		grpc.WithTransportCredentials(&reloadingTLS{TransportCredentials: first, files: *o, newest: first}),
		grpc.WithDefaultServiceConfig(ServiceConfig),
		grpc.WithDefaultCallOptions(grpc.MaxRetryRPCBufferSize(retryBufferSize)),
		grpc.WithNoProxy())
}
