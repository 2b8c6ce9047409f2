package client

import (
	"context"
	"errors"
	"slices"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.org/isosign"
	pb "example.org/isosign/isosignv1"
)

// answering returns a client of a mock that gives these replies to every Sign and
// Verify, alone or in a batch of one.
func answering(t *testing.T, sign *pb.SignResponse, verify *pb.VerifyResponse) *Client {
	return startMock(t, handlers{
		"Sign":   always[pb.SignRequest](sign),
		"Verify": always[pb.VerifyRequest](verify),
		"BatchSign": always[pb.BatchSignRequest](&pb.BatchSignResponse{
			Results: []*pb.SignResult{{Result: &pb.SignResult_Response{Response: sign}}}}),
		"BatchVerify": always[pb.BatchVerifyRequest](&pb.BatchVerifyResponse{
			Results: []*pb.VerifyResult{{Result: &pb.VerifyResult_Response{Response: verify}}}}),
	}).connect(t, Options{})
}

// signErrors signs in both ways.
func signErrors(ctx context.Context, c *Client, key KeyRef, message isosign.Message) []error {
	_, err := c.Sign(ctx, key, message)
	return []error{err, c.SignMany(ctx, key, []isosign.Message{message})[0].Err}
}

// verifyErrors verifies in all three ways.
func verifyErrors(ctx context.Context, c *Client, message isosign.Message) []error {
	_, err := c.Verify(ctx, someKey, message, nil)
	return []error{err, c.VerifyWithKey(ctx, nil, "", message, nil), c.VerifyMany(ctx, someKey, []SignedMessage{{Message: message}})[0].Err}
}

func TestOnlyAValidVerdictIsNoError(t *testing.T) {
	for _, row := range []struct {
		reply               *pb.VerifyResponse
		code                codes.Code
		invalid, unknownKey bool
	}{
		{&pb.VerifyResponse{Verdict: pb.Verdict_VERDICT_VALID}, codes.OK, false, false},
		{&pb.VerifyResponse{Verdict: pb.Verdict_VERDICT_INVALID}, codes.Unknown, true, false},
		{&pb.VerifyResponse{Verdict: pb.Verdict_VERDICT_INVALID, UnknownKey: true}, codes.Unknown, true, true},
		{&pb.VerifyResponse{}, codes.Internal, false, false},
		{&pb.VerifyResponse{Verdict: 7}, codes.Internal, false, false},
	} {
		for _, err := range verifyErrors(t.Context(), answering(t, nil, row.reply), someMessage) {
			if status.Code(err) != row.code || errors.Is(err, isosign.ErrInvalidSignature) != row.invalid || errors.Is(err, isosign.ErrUnknownKey) != row.unknownKey {
				t.Errorf("the reply %v gives %v", row.reply, err)
			}
		}
	}
}

func TestAServerThatIgnoresTheFormatIsCaught(t *testing.T) {
	for _, verdict := range []pb.Verdict{pb.Verdict_VERDICT_VALID, pb.Verdict_VERDICT_INVALID} {
		old := answering(t, &pb.SignResponse{Signature: []byte("DER")}, &pb.VerifyResponse{Verdict: verdict})
		for _, format := range []isosign.SignatureFormat{isosign.FormatDER, isosign.FormatP1363} {
			message := isosign.Message{SignatureFormat: format}
			for _, err := range append(signErrors(t.Context(), old, someKey, message), verifyErrors(t.Context(), old, message)...) {
				wantError(t, err, codes.Unimplemented, "ignored the signature format")
			}
		}
	}

	const echo = pb.SignatureFormat_SIGNATURE_FORMAT_P1363
	current := answering(t, &pb.SignResponse{Signature: []byte("rs"), SignatureFormat: echo},
		&pb.VerifyResponse{Verdict: pb.Verdict_VERDICT_VALID, SignatureFormat: echo})
	message := isosign.Message{SignatureFormat: isosign.FormatP1363}
	must(t, errors.Join(append(signErrors(t.Context(), current, someKey, message), verifyErrors(t.Context(), current, message)...)...))
}

func TestAServerThatIgnoresTheAlgorithmIsCaught(t *testing.T) {
	c := answering(t, nil, &pb.VerifyResponse{Verdict: pb.Verdict_VERDICT_VALID, Algorithm: "ed25519"})
	must(t, c.VerifyWithKey(t.Context(), nil, "ed25519", someMessage, nil))
	wantError(t, c.VerifyWithKey(t.Context(), nil, "sqisign-p324", someMessage, nil), codes.InvalidArgument, "ignored the algorithm")
}

func TestASignatureThatWasNotAskedForIsAnError(t *testing.T) {
	for part, reply := range map[string]*pb.SignResponse{
		"holds no signature":     {KeyVersion: 2},
		"version 3 instead of 2": {KeyVersion: 3, Signature: []byte("signature")},
	} {
		for _, err := range signErrors(t.Context(), answering(t, reply, nil), KeyRef{Name: "orders", Version: 2}, someMessage) {
			wantError(t, err, codes.Internal, part)
		}
	}
}

func TestAReplyWithNoPublicKeyIsAnError(t *testing.T) {
	m := startMock(t, handlers{"GetPublicKey": always[pb.GetPublicKeyRequest](&pb.GetPublicKeyResponse{})})
	_, err := m.connect(t, Options{}).Signer(t.Context(), someKey)
	wantError(t, err, codes.Internal, "no public key")
}

func TestListKeysTurnsPagesUntilOneRepeats(t *testing.T) {
	pages := map[string]*pb.ListKeysResponse{
		"":      {Keys: []*pb.Key{{Name: "a"}, {Name: "b"}}, NextPageToken: "empty"},
		"empty": {NextPageToken: "third"},
		"third": {Keys: []*pb.Key{{Name: "c"}}, NextPageToken: "stuck"},
		"stuck": {Keys: []*pb.Key{{Name: "d"}}, NextPageToken: "stuck"},
	}
	m := startMock(t, handlers{"ListKeys": unary(func(_ context.Context, r *pb.ListKeysRequest) (*pb.ListKeysResponse, error) {
		return pages[r.PageToken], nil
	})})
	c := m.connect(t, Options{})
	for range c.ListKeys(t.Context()) {
		break
	}
	m.wantCalls(t, "ListKeys", 1)

	var names []string
	var last error
	for key, err := range c.ListKeys(t.Context()) {
		names, last = append(names, key.GetName()), err
	}
	if !slices.Equal(names, []string{"a", "b", "c", ""}) {
		t.Errorf("got the keys %q", names)
	}
	wantError(t, last, codes.Internal, "repeats a page")
}
