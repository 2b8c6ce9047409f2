package client

import (
	"net"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
)

const notServing = healthpb.HealthCheckResponse_NOT_SERVING

func TestBadOptionsAreRefused(t *testing.T) {
	for _, server := range []string{"host", "host:0", "host:65536", ":1", "::1:1", "http://host:1", "unix:///socket", "dns://host:1", "dns://x/host:1"} {
		_, err := New(Options{Server: server})
		wantError(t, err, codes.InvalidArgument, "is not HOST:PORT")
	}
	for part, options := range map[string]Options{
		"cannot be negative": {Timeout: -1},
		"all three":          {TLSCert: "cert", TLSKey: "key"},
		"needs all":          {TLSServerName: "replicas"},
		"without a port":     {TLSCert: "cert", TLSKey: "key", TLSCA: "ca", TLSServerName: "replicas:1"},
	} {
		_, err := New(options)
		wantError(t, err, codes.InvalidArgument, part)
	}
}

func TestAnAddressMayNameItsResolver(t *testing.T) {
	for server, want := range map[string]string{
		"host:1":                 "dns:///host:1",
		"[::1]:1":                "dns:///[::1]:1",
		"dns:///host:1":          "dns:///host:1",
		"dns://[::1]:53/host:80": "dns://[::1]:53/host:80",
	} {
		if got, err := targetOf(server); got != want || err != nil {
			t.Errorf("%s gives %q and %v", server, got, err)
		}
	}
}

func TestOptionsComeFromTheCommandsVariables(t *testing.T) {
	for _, name := range []string{"SERVER", "TLS_CERT", "TLS_KEY", "TLS_CA", "TLS_SERVER_NAME"} {
		t.Setenv("ISOSIGN_"+name, strings.ToLower(name))
	}
	want := Options{Server: "server", TLSCert: "tls_cert", TLSKey: "tls_key", TLSCA: "tls_ca", TLSServerName: "tls_server_name"}
	if got := OptionsFromEnv(); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestCallsReachEveryReplicaThatIsServing(t *testing.T) {
	h := handlers{"Sign": signsAnything}
	first, second := startMock(t, h), startMock(t, h)
	recovering := startMockWithHealth(t, notServing, h)
	c, _ := connectByName(t, Options{}, first, second, recovering)
	for range 10 {
		reach(t, c, first)
		reach(t, c, second)
	}
	recovering.wantCalls(t, "Sign", 0)

	recovering.health <- healthpb.HealthCheckResponse_SERVING
	reach(t, c, recovering)
}

func TestAReplicaThatIsNotServingMayExplainWhenNoneIs(t *testing.T) {
	m := startMockWithHealth(t, notServing, handlers{
		"Sign":  failing(nil, failure{codes.DataLoss, ""}),
		"Check": always[healthpb.HealthCheckRequest](&healthpb.HealthCheckResponse{Status: notServing}),
	})
	_, err := m.connect(t, Options{RetryFor: -1}).Sign(t.Context(), someKey, someMessage)
	wantError(t, err, codes.Unavailable, "it is not serving")

	c := m.connect(t, Options{})
	_, err = c.Sign(t.Context(), someKey, someMessage)
	wantError(t, err, codes.DataLoss, "the test asked")
	if serving, err := c.IsServing(t.Context()); serving || err != nil {
		t.Errorf("IsServing gives %t and %v", serving, err)
	}
}

func TestOnlyAServerThatWasReachedIsWaitedFor(t *testing.T) {
	m := startMock(t, handlers{"Sign": signsAnything})
	veteran, newcomer := m.connect(t, Options{RetryFor: -1}), m.connect(t, Options{RetryFor: time.Hour})
	reach(t, veteran, m)
	m.server.Stop()

	_, err := newcomer.Sign(t.Context(), someKey, someMessage)
	wantError(t, err, codes.Unavailable, "cannot reach "+m.address+": connection refused")

	veteran.healthy.WaitForStateChange(t.Context(), connectivity.Ready)
	_, err = veteran.Sign(t.Context(), someKey, someMessage)
	if kind, _ := failureOf(err); kind == permanent {
		t.Errorf("%v would not be retried", err)
	}
}

func TestALostConnectionIsRetriedOnAnotherReplica(t *testing.T) {
	called := make(chan struct{})
	dying := startMock(t, handlers{"Sign": func(stream grpc.ServerStream) error {
		close(called)
		<-stream.Context().Done()
		return nil
	}})
	spare := startMock(t, handlers{"Sign": signsAnything})
	c, names := connectByName(t, Options{RetryFor: patience}, dying)
	go func() {
		<-called
		dying.server.Stop()
		names.resolveTo(spare)
	}()
	_, err := c.Sign(t.Context(), someKey, someMessage)
	must(t, err)
	spare.wantCalls(t, "Sign", 1)
}

func TestALostRotationIsNamedAndNotRepeated(t *testing.T) {
	called := make(chan struct{})
	m := startMock(t, handlers{"RotateKey": func(stream grpc.ServerStream) error {
		close(called)
		<-t.Context().Done()
		return nil
	}})
	go func() {
		<-called
		m.server.Stop()
	}()
	_, err := m.connect(t, Options{RetryFor: time.Hour}).RotateKey(t.Context(), someKey)
	wantError(t, err, codes.Unavailable, "the connection was lost")
	wantError(t, err, codes.Unavailable, "may have made the change")
}

func TestASilentServerIsNamed(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	c := connect(t, Options{Server: listener.Addr().String(), ConnectTimeout: 100 * time.Millisecond})
	_, err = c.Sign(t.Context(), someKey, someMessage)
	wantError(t, err, codes.Unavailable, "it does not answer")
}

func TestANameWithNoAddressIsNamed(t *testing.T) {
	c, _ := connectByName(t, Options{})
	_, err := c.Sign(t.Context(), someKey, someMessage)
	wantError(t, err, codes.Unavailable, "the name does not resolve")
}

func TestAClosedClientFailsWithoutRetrying(t *testing.T) {
	m := startMock(t, handlers{"Sign": signsAnything})
	c := m.connect(t, Options{RetryFor: time.Hour})
	reach(t, c, m)
	must(t, c.Close())
	must(t, c.Close())
	_, err := c.Sign(t.Context(), someKey, someMessage)
	wantError(t, err, codes.Canceled, "the client is closed")
}

func TestEveryAttemptCarriesTheCleanedMetadata(t *testing.T) {
	seen := make(chan metadata.MD, 2)
	sign := failing(signsAnything, failure{codes.Unavailable, ""})
	m := startMock(t, handlers{"Sign": func(stream grpc.ServerStream) error {
		pairs, _ := metadata.FromIncomingContext(stream.Context())
		seen <- pairs
		return sign(stream)
	}})
	ctx := metadata.AppendToOutgoingContext(t.Context(), "other", "kept")
	ctx = WithTraceparent(WithRequestID(ctx, "replaced"), "00-trace")
	_, err := m.connect(t, Options{}).Sign(WithRequestID(ctx, "a\n\xff"+strings.Repeat("b", 200)), someKey, someMessage)
	must(t, err)
	for range 2 {
		pairs := <-seen
		for name, want := range map[string]string{"other": "kept", "traceparent": "00-trace", "x-request-id": "a??" + strings.Repeat("b", 125)} {
			if got := pairs.Get(name); len(got) != 1 || got[0] != want {
				t.Errorf("%s is %q", name, got)
			}
		}
	}
}
