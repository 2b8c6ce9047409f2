package client

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.org/isosign"
	pb "example.org/isosign/isosignv1"
)

func TestOnlySomeFailuresAreRetried(t *testing.T) {
	for name, row := range map[string]struct {
		failure
		retried bool
	}{
		"unavailable":                {failure{codes.Unavailable, ""}, true},
		"cancelled by the server":    {failure{codes.Canceled, ""}, true},
		"refused with a hint":        {failure{codes.ResourceExhausted, "5"}, true},
		"refused with no hint":       {failure{codes.ResourceExhausted, ""}, false},
		"a negative hint":            {failure{codes.ResourceExhausted, "-1"}, false},
		"a hint that is no number":   {failure{codes.ResourceExhausted, "soon"}, false},
		"a hint beyond the deadline": {failure{codes.ResourceExhausted, "4000000000"}, false},
		"denied, even with a hint":   {failure{codes.PermissionDenied, "5"}, false},
		"out of time":                {failure{codes.DeadlineExceeded, ""}, false},
		"internal":                   {failure{codes.Internal, ""}, false},
	} {
		t.Run(name, func(t *testing.T) {
			m := startMock(t, handlers{"Sign": failing(signsAnything, row.failure)})
			_, err := m.connect(t, Options{}).Sign(t.Context(), someKey, someMessage)
			if row.retried {
				must(t, err)
				m.wantCalls(t, "Sign", 2)
			} else {
				wantError(t, err, row.code, "the test asked")
				m.wantCalls(t, "Sign", 1)
			}
		})
	}
}

func TestPausesGrowAndIncludeTheHint(t *testing.T) {
	r := retries{retryFor: 24 * time.Hour, backoff: firstBackoff}
	for _, longest := range []time.Duration{50, 100, 200, 400, 800, 1000, 1000} {
		longest *= time.Millisecond
		pause, ok := r.pauseAfter(t.Context(), &callError{kind: refused, retryAfter: time.Hour})
		if backoff := pause - time.Hour; !ok || backoff < longest/2 || backoff > longest {
			t.Errorf("the pause is %v (%t), want an hour and up to %v", pause, ok, longest)
		}
	}
}

func TestRetriesEndAndCanBeTurnedOff(t *testing.T) {
	down := handlers{"Sign": func(grpc.ServerStream) error { return status.Error(codes.Unavailable, "the store is down") }}
	m := startMock(t, down)
	_, err := m.connect(t, Options{RetryFor: -1}).Sign(t.Context(), someKey, someMessage)
	wantError(t, err, codes.Unavailable, "the store is down")
	m.wantCalls(t, "Sign", 1)

	_, err = m.connect(t, Options{RetryFor: 100 * time.Millisecond}).Sign(t.Context(), someKey, someMessage)
	wantError(t, err, codes.Unavailable, "the store is down")
}

func TestTheLargestMessageIsRetriedAndALargeReplyIsRead(t *testing.T) {
	echo := unary(func(_ context.Context, r *pb.SignRequest) (*pb.SignResponse, error) {
		return &pb.SignResponse{Signature: r.GetMessage(), KeyVersion: 1}, nil
	})
	m := startMock(t, handlers{"Sign": failing(echo, failure{codes.ResourceExhausted, "1"})})
	signature, err := m.connect(t, Options{}).Sign(t.Context(), someKey, isosign.Message{Bytes: make([]byte, 4<<20)})
	must(t, err)
	if len(signature.Bytes) != 4<<20 {
		t.Errorf("the reply has %d bytes", len(signature.Bytes))
	}
}

func TestARotationIsRepeatedOnlyWhenThatIsSafe(t *testing.T) {
	const doubt = "may have made the change"
	rotates := always[pb.RotateKeyRequest](&pb.RotateKeyResponse{Key: &pb.Key{CurrentVersion: 2}})
	lost, busy, stale := failure{codes.Unavailable, ""}, failure{codes.ResourceExhausted, "1"}, failure{codes.Aborted, ""}
	for name, row := range map[string]struct {
		expected uint32
		failures []failure
		calls    int
		code     codes.Code
		inDoubt  bool
	}{
		"lost, with no expected version":    {0, []failure{lost}, 1, codes.Unavailable, true},
		"refused, with no expected version": {0, []failure{busy}, 2, codes.OK, false},
		"lost, with an expected version":    {1, []failure{lost}, 2, codes.OK, false},
		"done by the lost attempt":          {1, []failure{lost, stale}, 2, codes.Aborted, true},
		"done by another caller":            {1, []failure{busy, stale}, 2, codes.Aborted, false},
	} {
		t.Run(name, func(t *testing.T) {
			m := startMock(t, handlers{"RotateKey": failing(rotates, row.failures...)})
			_, err := m.connect(t, Options{}).RotateKey(t.Context(), KeyRef{Name: "orders", Version: row.expected})
			if status.Code(err) != row.code || err != nil && strings.Contains(err.Error(), doubt) != row.inDoubt {
				t.Errorf("got the error %v", err)
			}
			m.wantCalls(t, "RotateKey", row.calls)
		})
	}
}

func TestARetriedCreationSaysThatItMayHaveMadeTheKey(t *testing.T) {
	m := startMock(t, handlers{"CreateKey": failing(nil, failure{codes.Unavailable, ""}, failure{codes.AlreadyExists, ""})})
	_, err := m.connect(t, Options{}).CreateKey(t.Context(), "orders", "")
	wantError(t, err, codes.AlreadyExists, "may have made the change")
}

func TestACallHasItsOwnDeadlineOrElseTheDefault(t *testing.T) {
	var left atomic.Int64
	m := startMock(t, handlers{"Sign": func(stream grpc.ServerStream) error {
		deadline, _ := stream.Context().Deadline()
		left.Store(int64(time.Until(deadline).Round(24 * time.Hour)))
		return signsAnything(stream)
	}})
	c := m.connect(t, Options{Timeout: 24 * time.Hour})
	longer, cancel := context.WithTimeout(t.Context(), 72*time.Hour)
	defer cancel()
	for ctx, want := range map[context.Context]time.Duration{t.Context(): 24 * time.Hour, longer: 72 * time.Hour} {
		_, err := c.Sign(ctx, someKey, someMessage)
		must(t, err)
		if got := time.Duration(left.Load()); got != want {
			t.Errorf("the server was given %v, want %v", got, want)
		}
	}
}

func TestADeadlineOrACancellationEndsACall(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	m := startMock(t, handlers{
		"GetKey": func(grpc.ServerStream) error { <-t.Context().Done(); return nil },
		"Sign":   func(grpc.ServerStream) error { cancel(); <-t.Context().Done(); return nil },
	})
	_, err := m.connect(t, Options{Timeout: 50 * time.Millisecond}).GetKey(t.Context(), "orders")
	if status.Code(err) != codes.DeadlineExceeded || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("at the deadline, got %v", err)
	}
	_, err = m.connect(t, Options{}).Sign(ctx, someKey, someMessage)
	if status.Code(err) != codes.Canceled || !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancellation, got %v", err)
	}
	m.wantCalls(t, "Sign", 1)
}

func TestACancellationEndsAPause(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r := retries{retryFor: 24 * time.Hour, backoff: firstBackoff}
	err := r.run(ctx, func() error {
		cancel()
		return &callError{kind: refused, retryAfter: time.Hour}
	})
	wantError(t, err, codes.Canceled, "context canceled")
}
