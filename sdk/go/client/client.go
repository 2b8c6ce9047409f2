// Package client calls isosignd, the service that holds keys and signs with them.
//
// Make one [Client] and share it among goroutines. Every call has a deadline,
// and is retried where that is safe, as docs/guides/calling.md describes.
// status.Code gives the gRPC code of an error, and the .proto files list the
// codes of each call and the permission that it needs.
//
// To verify with a public key in your own process, use the module's root
// package, which does not link gRPC.
package client

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	pb "example.org/isosign/isosignv1"
)

// Client connects to each address of the server's name, and uses in turn those
// that are serving. Any number of goroutines may use it at once.
type Client struct {
	options Options

	// healthy uses only the replicas whose health is SERVING. unchecked uses
	// all of them, and connects only when it is first needed.
	healthy, unchecked *grpc.ClientConn

	// reached is set once any server has answered. Until then, a failure to
	// connect probably means that the options are wrong.
	reached atomic.Bool
	closed  atomic.Bool

	// jwtHeaders maps a key's name to the jwtHeader that it last signed under.
	jwtHeaders sync.Map
}

// KeyRef names a key that the server holds. Most programs set only Name.
type KeyRef struct {
	Name string
	// Version selects one version. With 0, the current version signs, and any
	// version that is in use may verify.
	Version uint32
}

// New checks the options and the TLS files. The first call connects.
func New(options Options) (*Client, error) {
	return newClient(options)
}

func newClient(options Options, extra ...grpc.DialOption) (*Client, error) {
	c := &Client{options: options.withDefaults()}
	if err := c.openChannels(extra); err != nil {
		return nil, wrapError(codes.InvalidArgument, err)
	}
	return c, nil
}

// Close closes the connections. Calls under way, and any later ones, end with
// Canceled.
func (c *Client) Close() error {
	if c.closed.Swap(true) {
		return nil
	}
	return errors.Join(c.healthy.Close(), c.unchecked.Close())
}

// Algorithms lists every algorithm that the server has, enabled or not.
func (c *Client) Algorithms(ctx context.Context) ([]*pb.Algorithm, error) {
	reply, err := call[pb.ListAlgorithmsResponse](ctx, c, pb.SignerService_ListAlgorithms_FullMethodName, &pb.ListAlgorithmsRequest{})
	return reply.GetAlgorithms(), err
}

// IsServing reports whether the replica whose turn it is says that it is
// serving. It is never retried.
func (c *Client) IsServing(ctx context.Context) (bool, error) {
	ctx, cancel := c.withDeadline(ctx)
	defer cancel()
	var reply healthpb.HealthCheckResponse
	err := c.invoke(ctx, c.unchecked, healthpb.Health_Check_FullMethodName, &healthpb.HealthCheckRequest{}, &reply)
	return err == nil && reply.Status == healthpb.HealthCheckResponse_SERVING, err
}
