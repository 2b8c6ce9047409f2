package client

import (
	"context"
	"math/rand/v2"
	"time"

	"google.golang.org/grpc/status"
)

const (
	firstBackoff   = 50 * time.Millisecond
	longestBackoff = time.Second
)

// retries decides whether and when one call is tried again.
type retries struct {
	retryFor time.Duration
	// notIdempotent forbids another attempt after one that may have taken effect.
	notIdempotent bool

	giveUp  time.Time // This is set at the first failure.
	backoff time.Duration
}

func (c *Client) newRetries() *retries {
	return &retries{retryFor: c.options.RetryFor, backoff: firstBackoff}
}

// run makes attempts until one succeeds or may not be followed by another.
func (r *retries) run(ctx context.Context, attempt func() error) error {
	for {
		err := attempt()
		if err == nil {
			return nil
		}
		pause, ok := r.pauseAfter(ctx, err)
		if !ok {
			return err
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// pauseAfter returns how long to wait before the next attempt. It returns false
// if the failure is not retried, or there is no time left to retry it.
func (r *retries) pauseAfter(ctx context.Context, err error) (time.Duration, bool) {
	kind, hint := failureOf(err)
	if kind == permanent || kind == inDoubt && r.notIdempotent {
		return 0, false
	}
	now := time.Now()
	if r.giveUp.IsZero() {
		r.giveUp = now.Add(r.retryFor)
		if deadline, ok := ctx.Deadline(); ok && deadline.Before(r.giveUp) {
			r.giveUp = deadline
		}
	}
	// The jitter keeps callers that failed together from coming back together.
	pause := hint + r.backoff/2 + rand.N(r.backoff/2)
	if !now.Add(pause).Before(r.giveUp) {
		return 0, false
	}
	r.backoff = min(2*r.backoff, longestBackoff)
	return pause, true
}

// sleep waits, and returns an error if ctx ends first.
func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return contextError(ctx)
	}
}

func contextError(ctx context.Context) error {
	return wrapError(status.FromContextError(ctx.Err()).Code(), ctx.Err())
}
