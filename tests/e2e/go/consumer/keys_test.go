package consumer

import (
	"fmt"
	"slices"
	"testing"

	"google.golang.org/grpc/codes"

	"MODULE/client"
	pb "MODULE/isosignv1"
)

func TestTheLifeOfAKey(t *testing.T) {
	c, ctx := connect(t), t.Context()
	key := newKey(t, c, "ed25519")
	wantCode(t, errorOf(c.CreateKey(ctx, key.Name, "")), codes.AlreadyExists)
	want(t, ok(c.RotateKey(ctx, key)).CurrentVersion, 2)
	wantCode(t, errorOf(c.RotateKey(ctx, at(key, 1))), codes.Aborted)

	first := at(key, 1)
	want(t, ok(c.DisableKeyVersion(ctx, first)).Versions[0].State, pb.VersionState_VERSION_STATE_DISABLED)
	wantCode(t, errorOf(c.Sign(ctx, first, order)), codes.FailedPrecondition)
	want(t, len(ok(c.PublicKey(ctx, key)).Versions()), 1)
	want(t, ok(c.PublicKey(ctx, first)).Versions()[0].Number, 1)
	want(t, ok(c.DestroyKeyVersion(ctx, first)).Versions[0].State, pb.VersionState_VERSION_STATE_DESTROY_SCHEDULED)
	want(t, ok(c.CancelDestruction(ctx, first)).Versions[0].State, pb.VersionState_VERSION_STATE_DISABLED)
	want(t, ok(c.EnableKeyVersion(ctx, first)).Versions[0].State, pb.VersionState_VERSION_STATE_ENABLED)

	newest := ok(c.PublicKey(ctx, key)).Versions()[0]
	want(t, string(newest.Fingerprint()), string(ok(c.GetKey(ctx, key.Name)).Versions[1].Fingerprint))
	wantCode(t, errorOf(c.GetKey(ctx, "shop/absent")), codes.NotFound)
	wantCode(t, errorOf(c.GetKey(ctx, "bank")), codes.PermissionDenied)
}

func TestAListOfKeysSpansPages(t *testing.T) {
	c := connect(t)
	var made, listed []string
	for i := range 1001 {
		made = append(made, ok(c.CreateKey(t.Context(), fmt.Sprintf("shop/%04d", i), "ed25519")).Name)
	}
	for key, err := range c.ListKeys(t.Context()) {
		listed = append(listed, ok(key, err).Name)
	}
	want(t, slices.Equal(listed, made), true)
}

func TestTheServerDescribesItself(t *testing.T) {
	c, ctx := connect(t), t.Context()
	want(t, ok(c.IsServing(ctx)), true)
	algorithms := ok(c.Algorithms(ctx))
	i := slices.IndexFunc(algorithms, (*pb.Algorithm).GetIsDefault)
	want(t, ok(c.CreateKey(ctx, "shop/default", "")).Algorithm, algorithms[i].Name)
	wantCode(t, errorOf(c.Sign(ctx, client.KeyRef{}, order)), codes.InvalidArgument)
}
