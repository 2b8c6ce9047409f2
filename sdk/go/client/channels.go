package client

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/connectivity"
	_ "google.golang.org/grpc/health" // Without this, gRPC ignores healthCheckConfig.
	"google.golang.org/grpc/keepalive"
)

const (
	serviceConfig = `{"loadBalancingConfig": [{"round_robin": {}}], "healthCheckConfig": {"serviceName": ""}}`

	// The server keeps the reply of a batch within 4 MiB. This leaves room for
	// the replies that have no stated limit, such as all versions of a key.
	maxReplySize = 16 << 20

	// gRPC's own limit is two minutes, and a restart takes seconds.
	maxReconnectBackoff = 2 * time.Second

	// A replica that is cut off is dropped within the sum of these. gRPC for Go
	// does not ping more often.
	pingAfter   = 10 * time.Second
	pingTimeout = 5 * time.Second
)

// openChannels checks the options, and makes the two channels without connecting.
func (c *Client) openChannels(extra []grpc.DialOption) error {
	if c.options.Timeout < 0 || c.options.ConnectTimeout < 0 {
		return errors.New("the options Timeout and ConnectTimeout cannot be negative")
	}
	target, err := targetOf(c.options.Server)
	if err != nil {
		return err
	}
	credentials, err := newCredentials(c.options)
	if err != nil {
		return err
	}
	reconnect := backoff.DefaultConfig
	reconnect.BaseDelay, reconnect.MaxDelay = 100*time.Millisecond, maxReconnectBackoff
	options := append([]grpc.DialOption{
		grpc.WithTransportCredentials(credentials),
		grpc.WithDefaultServiceConfig(serviceConfig),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxReplySize)),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: reconnect, MinConnectTimeout: c.options.ConnectTimeout}),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingAfter, Timeout: pingTimeout}),
		// Neither $https_proxy nor a DNS record may reroute or repeat calls.
		grpc.WithNoProxy(),
		grpc.WithDisableServiceConfig(),
	}, extra...)

	if c.healthy, err = grpc.NewClient(target, options...); err != nil {
		return err
	}
	if c.unchecked, err = grpc.NewClient(target, append(options, grpc.WithDisableHealthCheck())...); err != nil {
		c.healthy.Close()
	}
	return err
}

// channel returns the channel for the next attempt. While no replica is serving,
// any will do: it can say what is wrong, and can answer what needs no key store.
func (c *Client) channel() *grpc.ClientConn {
	if c.healthy.GetState() == connectivity.TransientFailure {
		return c.unchecked
	}
	return c.healthy
}

// targetOf returns gRPC's name for a server's address.
func targetOf(server string) (string, error) {
	const scheme = "dns://"
	target := server
	if !strings.HasPrefix(server, scheme) {
		target = scheme + "/" + server
	}
	parts := strings.Split(strings.TrimPrefix(target, scheme), "/")
	if len(parts) != 2 || !isHostAndPort(parts[1]) || parts[0] != "" && !isHostAndPort(parts[0]) {
		return "", fmt.Errorf("the server's address %q is not HOST:PORT or dns:///HOST:PORT, such as 127.0.0.1:50051", server)
	}
	return target, nil
}

func isHostAndPort(text string) bool {
	host, port, err := net.SplitHostPort(text)
	if err != nil || host == "" {
		return false
	}
	number, err := strconv.ParseUint(port, 10, 16)
	return err == nil && number != 0
}
