package client

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"google.golang.org/grpc/codes"

	pb "example.org/isosign/isosignv1"
)

func TestAWebhookIsPostedOnceAndOnlyIfItIsSigned(t *testing.T) {
	received := make(chan string, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		received <- fmt.Sprintf("%s %s %s %s", r.Method, r.Header.Get("Content-Type"), r.Header.Get("X-Signature"), body)
		http.Redirect(w, r, "/elsewhere", http.StatusFound)
	}))
	defer receiver.Close()
	signs := unary(func(_ context.Context, r *pb.SignRequest) (*pb.SignResponse, error) {
		return &pb.SignResponse{Signature: fmt.Appendf(nil, "%s/%s/%s", r.KeyName, r.Context, r.GetMessage())}, nil
	})
	m := startMock(t, handlers{"Sign": failing(signs, failure{codes.NotFound, ""})})
	sender := WebhookSender{Client: m.connect(t, Options{}), KeyName: "k", ContentType: "text/plain"}

	_, err := sender.Post(t.Context(), receiver.URL, []byte("lost"))
	wantError(t, err, codes.NotFound, "the test asked")
	code, err := sender.Post(t.Context(), receiver.URL, []byte("paid"))
	must(t, err)
	// The signature is "k/webhook/paid".
	if got := <-received; code != http.StatusFound || got != "POST text/plain ay93ZWJob29rL3BhaWQ= paid" || len(received) != 0 {
		t.Errorf("the status is %d after %q and %d more requests", code, got, len(received))
	}
}
