package client

import (
	"cmp"
	"context"
	"slices"

	"google.golang.org/grpc/codes"

	"example.org/isosign"
	pb "example.org/isosign/isosignv1"
)

// PublicKey fetches a public key, for verifying in this process. Without a
// version in key, it has all the versions that are in use, newest first.
// Disabled and destroyed versions are left out, so a disavowal under the result
// does not cover them. [Client.GetKey] shows whether there are any.
//
// If Go cannot check the key's algorithm, the error matches
// [isosign.ErrUnsupportedAlgorithm]. Use [Client.PublicKeyVersions] then.
func (c *Client) PublicKey(ctx context.Context, key KeyRef) (*isosign.PublicKey, error) {
	versions, _, err := c.PublicKeyVersions(ctx, key)
	if err != nil {
		return nil, err
	}
	publicKey, err := isosign.NewPublicKey(versions)
	if err != nil {
		return nil, localError(err)
	}
	return publicKey, nil
}

// PublicKeyVersions fetches the same versions as [Client.PublicKey], and the
// name of their algorithm. It does not parse them, so it works for any algorithm.
func (c *Client) PublicKeyVersions(ctx context.Context, key KeyRef) (versions []isosign.KeyVersion, algorithm string, err error) {
	return c.getPublicKey(ctx, &pb.GetPublicKeyRequest{KeyName: key.Name, KeyVersion: key.Version, AllVersions: key.Version == 0})
}

// oneVersion fetches the version in key, or the current one if key has none.
func (c *Client) oneVersion(ctx context.Context, key KeyRef) (version isosign.KeyVersion, algorithm string, err error) {
	versions, algorithm, err := c.getPublicKey(ctx, &pb.GetPublicKeyRequest{KeyName: key.Name, KeyVersion: key.Version})
	if err != nil {
		return isosign.KeyVersion{}, "", err
	}
	return versions[0], algorithm, nil
}

// getPublicKey returns at least one version, newest first.
func (c *Client) getPublicKey(ctx context.Context, request *pb.GetPublicKeyRequest) ([]isosign.KeyVersion, string, error) {
	reply, err := call[pb.GetPublicKeyResponse](ctx, c, pb.SignerService_GetPublicKey_FullMethodName, request)
	if err != nil {
		return nil, "", err
	}
	if len(reply.PublicKeys) == 0 {
		return nil, "", newError(codes.Internal, "the server's reply holds no public key")
	}
	versions := make([]isosign.KeyVersion, len(reply.PublicKeys))
	for i, key := range reply.PublicKeys {
		versions[i] = isosign.KeyVersion{KeyName: request.KeyName, Number: key.KeyVersion, Encoded: key.PublicKey}
	}
	slices.SortFunc(versions, func(a, b isosign.KeyVersion) int { return cmp.Compare(b.Number, a.Number) })
	return versions, reply.Algorithm, nil
}
