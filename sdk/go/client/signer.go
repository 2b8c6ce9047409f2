package client

import (
	"context"
	"crypto"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"io"

	"google.golang.org/grpc/codes"

	"example.org/isosign"
)

// signerHashes maps each algorithm that can be a crypto.Signer to the hash that
// the caller applies first. Ed25519 takes the message itself.
var signerHashes = map[string]crypto.Hash{"ed25519": 0, "ecdsa-p256": crypto.SHA256}

// Signer is a [crypto.Signer] whose private key is in the service, for packages
// such as crypto/x509, crypto/tls and golang.org/x/crypto/ssh. It keeps to one
// version of the key, so its public key never changes. Any number of goroutines
// may use it at once.
type Signer struct {
	client    *Client
	ctx       context.Context // The interface's Sign takes no context.
	key       KeyRef
	algorithm string
	public    crypto.PublicKey
}

// Signer returns a crypto.Signer for the version in key, or for the version that
// is current now if key has none. The algorithm must be ed25519 or ecdsa-p256.
// ctx covers only this call, which fetches the public key.
func (c *Client) Signer(ctx context.Context, key KeyRef) (*Signer, error) {
	version, algorithm, err := c.oneVersion(ctx, key)
	if err != nil {
		return nil, err
	}
	if _, ok := signerHashes[algorithm]; !ok {
		return nil, newError(codes.FailedPrecondition, "a crypto.Signer needs a key of ed25519 or ecdsa-p256, and %s is of %s", key.Name, algorithm)
	}
	public, err := x509.ParsePKIXPublicKey(version.Encoded)
	if err != nil {
		return nil, newError(codes.Internal, "the server's public key does not parse: %v", err)
	}
	key.Version = version.Number
	return &Signer{client: c, ctx: context.Background(), key: key, algorithm: algorithm, public: public}, nil
}

// WithContext returns a copy of s that makes its calls under ctx.
func (s *Signer) WithContext(ctx context.Context) *Signer {
	bound := *s
	bound.ctx = ctx
	return &bound
}

// Key returns the key and the version that s signs with.
func (s *Signer) Key() KeyRef { return s.key }

// Public returns an ed25519.PublicKey or an *ecdsa.PublicKey.
func (s *Signer) Public() crypto.PublicKey { return s.public }

// Sign has the server sign, and does not use the source of randomness.
//
// For ecdsa-p256, data is a SHA-256 digest and the signature is DER. For ed25519,
// data is the message and opts names no hash: the service has neither Ed25519ph
// nor Ed25519ctx. Other options end with InvalidArgument.
func (s *Signer) Sign(_ io.Reader, data []byte, opts crypto.SignerOpts) ([]byte, error) {
	if err := s.checkOptions(opts); err != nil {
		return nil, err
	}
	signature, err := s.client.Sign(s.ctx, s.key, isosign.Message{Bytes: data, Digest: signerHashes[s.algorithm]})
	return signature.Bytes, err
}

func (s *Signer) checkOptions(opts crypto.SignerOpts) error {
	switch opts := opts.(type) {
	case nil:
		return nil
	case *rsa.PSSOptions:
		return newError(codes.InvalidArgument, "a key of %s cannot sign with RSA-PSS", s.algorithm)
	case *ed25519.Options:
		if opts.Context != "" {
			return newError(codes.InvalidArgument, "a key of %s takes no context string", s.algorithm)
		}
	}
	switch want, got := signerHashes[s.algorithm], opts.HashFunc(); {
	case got == want:
		return nil
	case want == 0:
		return newError(codes.InvalidArgument, "a key of %s signs the message itself, and not a digest of %v", s.algorithm, got)
	default:
		return newError(codes.InvalidArgument, "a key of %s signs only a digest of %v", s.algorithm, want)
	}
}
