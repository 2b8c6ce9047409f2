package client

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
)

// call makes a unary call that is safe to repeat, with its deadline and retries.
func call[Reply any](ctx context.Context, c *Client, method string, request any) (*Reply, error) {
	ctx, cancel := c.withDeadline(ctx)
	defer cancel()
	reply := new(Reply)
	err := c.newRetries().run(ctx, func() error { return c.invoke(ctx, c.channel(), method, request, reply) })
	if err != nil {
		return nil, err
	}
	return reply, nil
}

// invoke makes one attempt at a unary call.
func (c *Client) invoke(ctx context.Context, channel *grpc.ClientConn, method string, request, reply any) error {
	var server peer.Peer // gRPC fills this in only if the attempt got a connection.
	var trailer metadata.MD
	err := channel.Invoke(ctx, method, request, reply, grpc.StaticMethod(), grpc.Peer(&server), grpc.Trailer(&trailer))
	return c.explain(ctx, err, server.Addr != nil, trailer)
}

// withDeadline adds the default deadline to a context that has none.
func (c *Client) withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, c.options.Timeout)
}
