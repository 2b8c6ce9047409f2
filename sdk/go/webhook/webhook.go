// Package webhook checks signed HTTP requests in the receiver's own process. It
// does not link gRPC. The package client has the sender, WebhookSender.
//
// A webhook is a POST whose body is signed under the context string "webhook",
// with the signature in the header X-Signature as standard base64. The signature
// covers only the body, so anyone who sees a request can send it again, to any
// receiver that trusts the key. Put an ID, a time and the receiver's name in the
// body, and check them.
package webhook

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"example.org/isosign"
)

const (
	// Header is the name of the HTTP header that holds the signature.
	Header = "X-Signature"
	// Context is the context string under which a body is signed.
	Context = "webhook"

	maxBodySize = 1 << 20
)

// Verifier checks webhooks under the sender's public key, and follows that key's
// rotations. Any number of goroutines may use it at once.
type Verifier struct {
	fetch    func() ([]byte, error)
	interval time.Duration
	key      atomic.Pointer[isosign.PublicKey]

	mutex     sync.Mutex // Guards nextFetch, and is held during a fetch.
	nextFetch time.Time
}

// NewVerifier calls fetch for the sender's public key, in the PEM form that
// `isosign key public NAME --all` writes. fetch must use a route that you trust.
//
// When a signature names a key that the Verifier lacks, it calls fetch again and
// tries once more. A standard algorithm's signatures name no key, so any invalid
// one counts as that. Anyone can send such a signature, so it does that at most once
// in each interval. An interval of 0 suits a local file. If that fetch fails,
// the old key stays in use, and the default slog logger gets a warning.
//
// Nothing else causes a fetch. To stop trusting a version, make a new Verifier.
func NewVerifier(fetch func() ([]byte, error), interval time.Duration) (*Verifier, error) {
	v := &Verifier{fetch: fetch, interval: interval}
	if err := v.load(); err != nil {
		return nil, err
	}
	return v, nil
}

// Handler passes to next each POST that has a valid signature and a body of at
// most 1 MiB. It answers any other request with 401 Unauthorized.
func (v *Verifier) Handler(next http.HandlerFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodySize))
		if err != nil || r.Method != http.MethodPost || v.Verify(body, r.Header.Get(Header)) != nil {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		verified := *r
		verified.Body = io.NopCloser(bytes.NewReader(body))
		next(w, &verified)
	})
}

// Verify checks a body against the value of its signature header. The error is
// nil only if the signature is valid, and otherwise matches
// [isosign.ErrInvalidSignature].
func (v *Verifier) Verify(body []byte, header string) error {
	signature, err := base64.StdEncoding.DecodeString(header)
	if err != nil {
		return fmt.Errorf("%w: the header is not base64", isosign.ErrInvalidSignature)
	}
	message := isosign.Message{Bytes: body, Context: []byte(Context)}
	key := v.key.Load()
	_, err = key.Verify(message, signature)
	namesNoKey := key.Algorithm().Security == isosign.Standard
	if errors.Is(err, isosign.ErrUnknownKey) || (err != nil && namesNoKey) {
		v.refresh()
		_, err = v.key.Load().Verify(message, signature)
	}
	return err
}

// refresh fetches the key again, unless the last such fetch was too recent.
func (v *Verifier) refresh() {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if time.Now().Before(v.nextFetch) {
		return
	}
	if err := v.load(); err != nil {
		slog.Warn("isosign: the old webhook key stays in use", "error", err)
	}
	v.nextFetch = time.Now().Add(v.interval)
}

func (v *Verifier) load() error {
	file, err := v.fetch()
	if err != nil {
		return fmt.Errorf("cannot fetch the sender's public key: %w", err)
	}
	key, err := isosign.ParsePublicKey(file)
	if err != nil {
		return err
	}
	if algorithm := key.Algorithm(); !algorithm.TakesContext || algorithm.Undeniable {
		return fmt.Errorf("a webhook's key must take a context string and verify offline, and one of %s does not", algorithm.Name)
	}
	v.key.Store(key)
	return nil
}
