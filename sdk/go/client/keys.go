package client

import (
	"context"
	"errors"
	"iter"

	"google.golang.org/grpc/codes"

	pb "example.org/isosign/isosignv1"
)

const maxListPageSize = 1000

// CreateKey makes a key. An empty algorithm is the server's default. A retry
// that finds the key made ends with AlreadyExists, and says so.
func (c *Client) CreateKey(ctx context.Context, keyName, algorithm string) (*pb.Key, error) {
	request := &pb.CreateKeyRequest{KeyName: keyName, Algorithm: algorithm}
	var reply pb.CreateKeyResponse
	// A name is taken only once, so a repeat cannot make a second key.
	err := c.addVersion(ctx, c.newRetries(), pb.KeyService_CreateKey_FullMethodName, request, &reply)
	return reply.Key, err
}

// RotateKey adds a version, which becomes the current one. If key has a version,
// the call ends with Aborted unless that is still current, so it is safe to
// retry. Without one, an attempt that may have taken effect is never repeated.
func (c *Client) RotateKey(ctx context.Context, key KeyRef) (*pb.Key, error) {
	request := &pb.RotateKeyRequest{KeyName: key.Name, ExpectedVersion: key.Version}
	var reply pb.RotateKeyResponse
	retries := c.newRetries()
	retries.notIdempotent = key.Version == 0
	err := c.addVersion(ctx, retries, pb.KeyService_RotateKey_FullMethodName, request, &reply)
	return reply.Key, err
}

// addVersion makes a call whose error says if an attempt may have taken effect.
func (c *Client) addVersion(ctx context.Context, retries *retries, method string, request, reply any) error {
	ctx, cancel := c.withDeadline(ctx)
	defer cancel()
	mayHaveChanged := false
	err := retries.run(ctx, func() error {
		err := c.invoke(ctx, c.channel(), method, request, reply)
		if kind, _ := failureOf(err); kind == inDoubt {
			mayHaveChanged = true
		}
		return err
	})
	var failure *callError
	if mayHaveChanged && errors.As(err, &failure) {
		failure.message += "; an attempt that failed may have made the change"
	}
	return err
}

// GetKey describes a key and its versions.
func (c *Client) GetKey(ctx context.Context, keyName string) (*pb.Key, error) {
	reply, err := call[pb.GetKeyResponse](ctx, c, pb.KeyService_GetKey_FullMethodName, &pb.GetKeyRequest{KeyName: keyName})
	return reply.GetKey(), err
}

// ListKeys yields the keys that the caller may see, without their versions, in
// the order of their names. It fetches a page at a time, and Options.Timeout
// applies to each page. An error is the last thing that it yields.
func (c *Client) ListKeys(ctx context.Context) iter.Seq2[*pb.Key, error] {
	return func(yield func(*pb.Key, error) bool) {
		for token := ""; ; {
			request := &pb.ListKeysRequest{PageSize: maxListPageSize, PageToken: token}
			page, err := call[pb.ListKeysResponse](ctx, c, pb.KeyService_ListKeys_FullMethodName, request)
			if err == nil && token != "" && page.NextPageToken == token {
				err = newError(codes.Internal, "the server repeats a page of keys")
			}
			if err != nil {
				yield(nil, err)
				return
			}
			for _, key := range page.Keys {
				if !yield(key, nil) {
					return
				}
			}
			if token = page.NextPageToken; token == "" {
				return
			}
		}
	}
}

// DisableKeyVersion takes the version in key out of use.
func (c *Client) DisableKeyVersion(ctx context.Context, key KeyRef) (*pb.Key, error) {
	request := &pb.DisableKeyVersionRequest{KeyName: key.Name, KeyVersion: key.Version}
	reply, err := call[pb.DisableKeyVersionResponse](ctx, c, pb.KeyService_DisableKeyVersion_FullMethodName, request)
	return reply.GetKey(), err
}

// EnableKeyVersion puts the version in key back in use.
func (c *Client) EnableKeyVersion(ctx context.Context, key KeyRef) (*pb.Key, error) {
	request := &pb.EnableKeyVersionRequest{KeyName: key.Name, KeyVersion: key.Version}
	reply, err := call[pb.EnableKeyVersionResponse](ctx, c, pb.KeyService_EnableKeyVersion_FullMethodName, request)
	return reply.GetKey(), err
}

// DestroyKeyVersion takes the version in key out of use now, and has its private
// key destroyed after the server's delay.
func (c *Client) DestroyKeyVersion(ctx context.Context, key KeyRef) (*pb.Key, error) {
	request := &pb.DestroyKeyVersionRequest{KeyName: key.Name, KeyVersion: key.Version}
	reply, err := call[pb.DestroyKeyVersionResponse](ctx, c, pb.KeyService_DestroyKeyVersion_FullMethodName, request)
	return reply.GetKey(), err
}

// CancelDestruction cancels the destruction of the version in key, and leaves
// that version disabled.
func (c *Client) CancelDestruction(ctx context.Context, key KeyRef) (*pb.Key, error) {
	request := &pb.CancelDestructionRequest{KeyName: key.Name, KeyVersion: key.Version}
	reply, err := call[pb.CancelDestructionResponse](ctx, c, pb.KeyService_CancelDestruction_FullMethodName, request)
	return reply.GetKey(), err
}
