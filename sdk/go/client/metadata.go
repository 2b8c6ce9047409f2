package client

import (
	"context"

	"google.golang.org/grpc/metadata"
)

// maxAuditedSize is how many bytes of a value the server copies to its audit line.
const maxAuditedSize = 128

// WithRequestID returns a context whose calls carry id as x-request-id, which
// the server copies to their audit lines. It is cut to 128 bytes, and a byte
// that is not printable ASCII becomes '?'.
func WithRequestID(ctx context.Context, id string) context.Context {
	return withAuditedValue(ctx, "x-request-id", id)
}

// WithTraceparent is like [WithRequestID], for the traceparent header of W3C
// Trace Context.
func WithTraceparent(ctx context.Context, traceparent string) context.Context {
	return withAuditedValue(ctx, "traceparent", traceparent)
}

// withAuditedValue cleans the value because it often comes from someone else's
// HTTP request, and gRPC would fail the call over a byte that it cannot send.
func withAuditedValue(ctx context.Context, name, value string) context.Context {
	clean := []byte(value[:min(len(value), maxAuditedSize)])
	for i, b := range clean {
		if b < ' ' || b > '~' {
			clean[i] = '?'
		}
	}
	pairs, ok := metadata.FromOutgoingContext(ctx) // This is a copy.
	if !ok {
		pairs = metadata.MD{}
	}
	pairs.Set(name, string(clean))
	return metadata.NewOutgoingContext(ctx, pairs)
}
