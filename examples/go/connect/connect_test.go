package connect

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
	"google.golang.org/grpc/status"

	pb "example.org/isosign-examples/gen/isosignv1"
)

const (
	serving    = healthpb.HealthCheckResponse_SERVING
	notServing = healthpb.HealthCheckResponse_NOT_SERVING
	patience   = time.Minute // Only a failing test waits this long.
)

// replica is a mock server with mutual TLS. It has its own health service, since
// importing gRPC's here would hide a missing import in the package under test.
type replica struct {
	pb.UnimplementedSignerServiceServer
	healthpb.UnimplementedHealthServer
	address  string
	calls    atomic.Int32
	failures chan codes.Code // The next calls end with these codes.
	health   chan healthpb.HealthCheckResponse_ServingStatus
}

// Sign answers with the caller's certificate in place of a signature.
func (r *replica) Sign(ctx context.Context, _ *pb.SignRequest) (*pb.SignResponse, error) {
	r.calls.Add(1)
	select {
	case code := <-r.failures:
		return nil, status.Error(code, "the test asked for this failure")
	default:
		caller, _ := peer.FromContext(ctx)
		return &pb.SignResponse{Signature: caller.AuthInfo.(credentials.TLSInfo).State.PeerCertificates[0].Raw}, nil
	}
}

func (r *replica) Watch(_ *healthpb.HealthCheckRequest, stream healthpb.Health_WatchServer) error {
	for {
		select {
		case health := <-r.health:
			if err := stream.Send(&healthpb.HealthCheckResponse{Status: health}); err != nil {
				return err
			}
		case <-stream.Context().Done():
			return nil
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startReplica starts a server that shows these files and trusts their CA.
func startReplica(t *testing.T, files pemFiles, health healthpb.HealthCheckResponse_ServingStatus) *replica {
	identity, err := tls.X509KeyPair(files.cert, files.key)
	must(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(files.ca)
	server := grpc.NewServer(grpc.MaxRecvMsgSize(5<<20), grpc.Creds(credentials.NewTLS(&tls.Config{
		Certificates: []tls.Certificate{identity}, ClientCAs: roots, ClientAuth: tls.RequireAndVerifyClientCert,
	})))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	r := &replica{
		address:  listener.Addr().String(),
		failures: make(chan codes.Code, 1),
		health:   make(chan healthpb.HealthCheckResponse_ServingStatus, 2),
	}
	r.health <- health
	pb.RegisterSignerServiceServer(server, r)
	healthpb.RegisterHealthServer(server, r)
	go server.Serve(listener)
	t.Cleanup(server.Stop)
	return r
}

func addressesOf(replicas ...*replica) (state resolver.State) {
	for _, r := range replicas {
		state.Addresses = append(state.Addresses, resolver.Address{Addr: r.address})
	}
	return state
}

// caller is a channel from Dial, whose server's name resolves as the test says.
type caller struct {
	Options
	names  *manual.Resolver
	client pb.SignerServiceClient
	ctx    context.Context
}

func dial(t *testing.T, files pemFiles, replicas ...*replica) caller {
	c := caller{Options: newOptions(t), names: manual.NewBuilderWithScheme("test")}
	files.write(t, c.Options)
	c.names.InitialState(addressesOf(replicas...))
	resolver.Register(c.names)
	channel, err := c.Dial()
	must(t, err)
	t.Cleanup(func() { channel.Close() })
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	t.Cleanup(cancel)
	c.client, c.ctx = pb.NewSignerServiceClient(channel), ctx
	return c
}

func (c caller) sign(size int, options ...grpc.CallOption) (*pb.SignResponse, error) {
	return c.client.Sign(c.ctx, &pb.SignRequest{Data: &pb.SignRequest_Message{Message: make([]byte, size)}}, options...)
}

// reach makes calls until this replica answers one.
func (c caller) reach(t *testing.T, r *replica) {
	t.Helper()
	for before := r.calls.Load(); r.calls.Load() == before; {
		_, err := c.sign(1, grpc.WaitForReady(true))
		must(t, err)
	}
}

func TestCallsReachEveryAddress(t *testing.T) {
	files := newFiles(t)
	replicas := []*replica{startReplica(t, files, serving), startReplica(t, files, serving), startReplica(t, files, serving)}
	c := dial(t, files, replicas...)
	for _, r := range replicas {
		c.reach(t, r)
	}
}

func TestTheLargestMessageIsRetried(t *testing.T) {
	for _, code := range []codes.Code{codes.ResourceExhausted, codes.Unavailable} {
		t.Run(code.String(), func(t *testing.T) {
			files := newFiles(t)
			r := startReplica(t, files, serving)
			r.failures <- code
			_, err := dial(t, files, r).sign(4 << 20)
			must(t, err)
			if calls := r.calls.Load(); calls != 2 {
				t.Errorf("the replica got %d calls, want 2", calls)
			}
		})
	}
}

func TestCallsAvoidReplicasThatAreNotServing(t *testing.T) {
	files := newFiles(t)
	down, recovering := startReplica(t, files, notServing), startReplica(t, files, notServing)
	c := dial(t, files, down, recovering)
	if _, err := c.sign(1); status.Code(err) != codes.Unavailable {
		t.Fatalf("with no replica serving, the call ended with %v, want Unavailable", err)
	}

	recovering.health <- serving
	for i := 0; i < 10; i++ {
		c.reach(t, recovering)
	}
	if bad, good := down.calls.Load(), recovering.calls.Load(); bad != 0 || good != 10 {
		t.Errorf("the replicas got %d and %d calls, want 0 and 10", bad, good)
	}
}
