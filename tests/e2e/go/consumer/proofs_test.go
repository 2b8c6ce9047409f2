package consumer

import (
	"bytes"
	"crypto"
	"crypto/sha512"
	"fmt"
	"testing"

	"google.golang.org/grpc/codes"

	"MODULE"
)

func TestConfirmAndDisavowAcrossARotation(t *testing.T) {
	c, ctx := connect(t), t.Context()
	key := newKey(t, c, "chaum-p256")
	receipt := isosign.Message{Bytes: make([]byte, 6<<20), Context: []byte("till")}
	digest := sha512.Sum512(receipt.Bytes)
	itsDigest := isosign.Message{Bytes: digest[:], Digest: crypto.SHA512, Context: receipt.Context}
	old := ok(c.Sign(ctx, key, itsDigest)).Bytes
	ok(c.RotateKey(ctx, key))
	recent := ok(c.Sign(ctx, key, order)).Bytes
	trusted := ok(isosign.ParsePublicKey(publish(t, key, "pem")))

	summary := func(result isosign.ProofResult, err error) string {
		return fmt.Sprint(ok(result, err).Holds, result.Outcome, result.KeyVersion)
	}
	for _, row := range []struct {
		message          isosign.Message
		signature        []byte
		confirm, disavow string
	}{
		{receipt, old, "true proved 1", "false declined 1"},
		{itsDigest, old, "true proved 1", "false declined 1"},
		{order, recent, "true proved 2", "false declined 2"},
		{forgery, recent, "false declined 0", "true proved 0"},
		{isosign.Message{Bytes: receipt.Bytes}, old, "false declined 0", "true proved 0"},
		{order, append([]byte{2}, bytes.Repeat([]byte{0xff}, 32)...), "false plainly_false 0", "true plainly_false 0"},
	} {
		want(t, summary(c.Confirm(ctx, key.Name, trusted, row.message, row.signature)), row.confirm)
		want(t, summary(c.Disavow(ctx, key.Name, trusted, row.message, row.signature)), row.disavow)
	}
	wantCode(t, errorOf(c.Verify(ctx, key, order, recent)), codes.FailedPrecondition)
	wantCode(t, errorOf(c.Confirm(ctx, "shop/absent", trusted, order, recent)), codes.NotFound)

	// Disabling the version that signed does not let the signer disavow.
	ok(c.DisableKeyVersion(ctx, at(key, 1)))
	wantCode(t, errorOf(c.Disavow(ctx, key.Name, trusted, receipt, old)), codes.FailedPrecondition)
	want(t, summary(c.Confirm(ctx, key.Name, trusted, order, recent)), "true proved 2")
}
