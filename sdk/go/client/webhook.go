package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"io"
	"net/http"

	"example.org/isosign"
	"example.org/isosign/webhook"
)

// withoutRedirects gives a redirect to the caller. Following one would either
// drop the body, or send it where the caller did not ask.
var withoutRedirects = &http.Client{
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// WebhookSender posts signed bodies, which [webhook.Verifier] checks. Any number
// of goroutines may use it at once.
type WebhookSender struct {
	Client *Client
	// KeyName is the key whose current version signs. Its algorithm must take a
	// context string, as sqisign-p324-ed25519 does.
	KeyName string
	// ContentType is sent with each body. The default is application/octet-stream.
	ContentType string
	// HTTPClient sends the requests. The default follows no redirects.
	HTTPClient *http.Client
}

// Post signs body, posts it to url once, and returns the HTTP status code. If
// ctx has no deadline, Options.Timeout covers both steps.
func (s WebhookSender) Post(ctx context.Context, url string, body []byte) (statusCode int, err error) {
	ctx, cancel := s.Client.withDeadline(ctx)
	defer cancel()
	// The transport may still read the body after an early reply, when the caller
	// is free to change it.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(bytes.Clone(body)))
	if err != nil {
		return 0, err
	}
	signature, err := s.Client.Sign(ctx, KeyRef{Name: s.KeyName}, isosign.Message{Bytes: body, Context: []byte(webhook.Context)})
	if err != nil {
		return 0, err
	}
	request.Header.Set(webhook.Header, base64.StdEncoding.EncodeToString(signature.Bytes))
	request.Header.Set("Content-Type", cmp.Or(s.ContentType, "application/octet-stream"))
	response, err := cmp.Or(s.HTTPClient, withoutRedirects).Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	io.CopyN(io.Discard, response.Body, 64<<10) // Reading a short reply lets the connection be used again.
	return response.StatusCode, nil
}
