package client

import (
	"context"
	"net"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
	"google.golang.org/grpc/status"

	"example.org/isosign"
	pb "example.org/isosign/isosignv1"
)

// patience is how long only a failing test waits.
const patience = time.Minute

var (
	someKey     = KeyRef{Name: "orders"}
	someMessage = isosign.Message{Bytes: []byte("pay 10")}
)

// handlers maps the name of an RPC, such as "Sign", to what a mock does for it.
type handlers map[string]func(grpc.ServerStream) error

// unary makes a handler from a function of the request.
func unary[Request, Reply any](answer func(context.Context, *Request) (*Reply, error)) func(grpc.ServerStream) error {
	return func(stream grpc.ServerStream) error {
		request := new(Request)
		if err := stream.RecvMsg(request); err != nil {
			return err
		}
		reply, err := answer(stream.Context(), request)
		if err != nil {
			return err
		}
		return stream.SendMsg(reply)
	}
}

// always makes a handler that gives the same reply to every request.
func always[Request, Reply any](reply *Reply) func(grpc.ServerStream) error {
	return unary(func(context.Context, *Request) (*Reply, error) { return reply, nil })
}

// failure is how a mock ends a call, with the hint of when to retry if it has one.
type failure struct {
	code     codes.Code
	pushback string
}

// failing makes a handler whose first calls end with the failures, in order.
func failing(then func(grpc.ServerStream) error, failures ...failure) func(grpc.ServerStream) error {
	left := make(chan failure, len(failures))
	for _, f := range failures {
		left <- f
	}
	return func(stream grpc.ServerStream) error {
		select {
		case f := <-left:
			if f.pushback != "" {
				stream.SetTrailer(metadata.Pairs("grpc-retry-pushback-ms", f.pushback))
			}
			return status.Error(f.code, "the test asked for this failure")
		default:
			return then(stream)
		}
	}
}

// inTurn makes a handler that uses each of these once, and then keeps to the last.
func inTurn(steps ...func(grpc.ServerStream) error) func(grpc.ServerStream) error {
	var calls atomic.Int32
	return func(stream grpc.ServerStream) error { return steps[min(int(calls.Add(1)), len(steps))-1](stream) }
}

var signsAnything = always[pb.SignRequest](&pb.SignResponse{Signature: []byte("signature"), KeyVersion: 1})

// mock is a server on a free port. It does not import gRPC's health package,
// since that would hide a missing import in the package under test.
type mock struct {
	address string
	server  *grpc.Server
	health  chan healthpb.HealthCheckResponse_ServingStatus // What Watch says next.

	mutex  sync.Mutex // Guards counts.
	counts map[string]int
}

func startMock(t *testing.T, h handlers, options ...grpc.ServerOption) *mock {
	return startMockWithHealth(t, healthpb.HealthCheckResponse_SERVING, h, options...)
}

func startMockWithHealth(t *testing.T, health healthpb.HealthCheckResponse_ServingStatus, h handlers, options ...grpc.ServerOption) *mock {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	m := &mock{address: listener.Addr().String(), health: make(chan healthpb.HealthCheckResponse_ServingStatus), counts: map[string]int{}}
	m.server = grpc.NewServer(append(options, grpc.MaxRecvMsgSize(5<<20), grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		method, _ := grpc.MethodFromServerStream(stream)
		name := path.Base(method)
		if name == "Watch" {
			return m.watch(stream, health)
		}
		m.mutex.Lock()
		m.counts[name]++
		m.mutex.Unlock()
		if h[name] == nil {
			return status.Error(codes.Unimplemented, "the mock has no "+name)
		}
		return h[name](stream)
	}))...)
	go m.server.Serve(listener)
	t.Cleanup(m.server.Stop)
	return m
}

func (m *mock) watch(stream grpc.ServerStream, health healthpb.HealthCheckResponse_ServingStatus) error {
	for stream.SendMsg(&healthpb.HealthCheckResponse{Status: health}) == nil {
		select {
		case health = <-m.health:
		case <-stream.Context().Done():
			return nil
		}
	}
	return nil
}

// calls returns how many calls of an RPC have come.
func (m *mock) calls(name string) int {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.counts[name]
}

func (m *mock) wantCalls(t *testing.T, name string, want int) {
	t.Helper()
	if got := m.calls(name); got != want {
		t.Errorf("the server got %d calls of %s, want %d", got, name, want)
	}
}

// connect returns a client of the mock.
func (m *mock) connect(t *testing.T, options Options) *Client {
	options.Server = m.address
	return connect(t, options)
}

func connect(t *testing.T, options Options, extra ...grpc.DialOption) *Client {
	t.Helper()
	if options.ConnectTimeout == 0 {
		options.ConnectTimeout = patience
	}
	c, err := newClient(options, extra...)
	must(t, err)
	t.Cleanup(func() { c.Close() })
	return c
}

// names resolves the server's name for both of a client's channels.
type names struct {
	mutex     sync.Mutex // Guards the fields below.
	state     resolver.State
	resolvers []*manual.Resolver
}

func (n *names) Scheme() string { return "dns" }

func (n *names) Build(target resolver.Target, channel resolver.ClientConn, options resolver.BuildOptions) (resolver.Resolver, error) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	r := manual.NewBuilderWithScheme("dns")
	r.InitialState(n.state)
	n.resolvers = append(n.resolvers, r)
	return r.Build(target, channel, options)
}

func (n *names) resolveTo(replicas ...*mock) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.state = resolver.State{}
	for _, m := range replicas {
		n.state.Addresses = append(n.state.Addresses, resolver.Address{Addr: m.address})
	}
	for _, r := range n.resolvers {
		r.UpdateState(n.state)
	}
}

// connectByName returns a client of "replicas", a name that the test resolves.
func connectByName(t *testing.T, options Options, replicas ...*mock) (*Client, *names) {
	n := new(names)
	n.resolveTo(replicas...)
	options.Server = "replicas:1"
	return connect(t, options, grpc.WithResolvers(n)), n
}

// reach signs until this replica answers, and returns that signature.
func reach(t *testing.T, c *Client, m *mock) []byte {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	for before := m.calls("Sign"); ; {
		signature, err := c.Sign(ctx, someKey, someMessage)
		must(t, err)
		if m.calls("Sign") > before {
			return signature.Bytes
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantError checks an error's code, and a part of its message.
func wantError(t *testing.T, err error, code codes.Code, part string) {
	t.Helper()
	if err == nil || status.Code(err) != code || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want %v with %q", err, code, part)
	}
}
