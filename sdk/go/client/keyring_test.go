package client

import (
	"cmp"
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"sync/atomic"
	"testing"

	pb "example.org/isosign/isosignv1"
)

// keyring is a mock with one key of a standard algorithm, which the test rotates.
type keyring struct {
	*mock
	versions []crypto.Signer // Version 1 comes first.
	current  atomic.Uint32
	// rotatesOnFetch makes it rotate just after it gives a public key.
	rotatesOnFetch atomic.Bool
}

func startKeyring(t *testing.T, algorithm string) *keyring {
	k := new(keyring)
	for range 5 {
		var key crypto.Signer
		var err error
		if algorithm == "ecdsa-p256" {
			key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		} else {
			_, key, err = ed25519.GenerateKey(rand.Reader)
		}
		must(t, err)
		k.versions = append(k.versions, key)
	}
	k.current.Store(1)
	k.mock = startMock(t, handlers{
		"GetPublicKey": unary(func(_ context.Context, r *pb.GetPublicKeyRequest) (*pb.GetPublicKeyResponse, error) {
			version := cmp.Or(r.KeyVersion, k.current.Load())
			if k.rotatesOnFetch.Load() {
				k.current.Add(1)
			}
			encoded, err := x509.MarshalPKIXPublicKey(k.versions[version-1].Public())
			return &pb.GetPublicKeyResponse{Algorithm: algorithm, PublicKeys: []*pb.PublicKey{{KeyVersion: version, PublicKey: encoded}}}, err
		}),
		"Sign": unary(func(_ context.Context, r *pb.SignRequest) (*pb.SignResponse, error) {
			version := cmp.Or(r.KeyVersion, k.current.Load())
			data, hash := r.GetMessage(), crypto.Hash(0)
			if r.GetDigest() != nil {
				data, hash = r.GetDigest().GetSha256(), crypto.SHA256
			}
			signature, err := k.versions[version-1].Sign(rand.Reader, data, hash)
			return &pb.SignResponse{Signature: signature, KeyVersion: version}, err
		}),
	})
	return k
}
