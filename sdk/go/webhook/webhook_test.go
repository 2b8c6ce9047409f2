package webhook

import (
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/cloudflare/circl/pki"
	"github.com/cloudflare/circl/sign"
	"github.com/cloudflare/circl/sign/mldsa/mldsa65"

	"example.org/isosign"
)

// The isosign command made the files in testdata. The signatures are of this
// body, and before.pem and after.pem are their key on each side of a rotation.
const body = "order 1 is paid"

// publisher stands for the place where the sender publishes its key.
type publisher struct {
	file    string
	fetches int
}

func (p *publisher) fetch() ([]byte, error) {
	p.fetches++
	return os.ReadFile("testdata/" + p.file)
}

func newVerifier(t *testing.T, interval time.Duration) (*Verifier, *publisher) {
	p := &publisher{file: "before.pem"}
	v, err := NewVerifier(p.fetch, interval)
	if err != nil {
		t.Fatal(err)
	}
	return v, p
}

func header(t *testing.T, name string) string {
	signature, err := os.ReadFile("testdata/" + name + ".sig")
	if err != nil {
		t.Fatal(err)
	}
	return base64.StdEncoding.EncodeToString(signature)
}

func TestOnlyAValidPostReachesTheHandler(t *testing.T) {
	v, p := newVerifier(t, 0)
	handler := v.Handler(func(w http.ResponseWriter, r *http.Request) { io.Copy(w, r.Body) })
	valid := header(t, "version1")
	for name, row := range map[string]struct {
		method, body, header string
		want                 int
	}{
		"valid":           {"POST", body, valid, http.StatusOK},
		"another method":  {"PUT", body, valid, http.StatusUnauthorized},
		"another body":    {"POST", body + "!", valid, http.StatusUnauthorized},
		"another context": {"POST", body, header(t, "other-context"), http.StatusUnauthorized},
		"no signature":    {"POST", body, "", http.StatusUnauthorized},
		"not base64":      {"POST", body, valid + "!", http.StatusUnauthorized},
	} {
		request, reply := httptest.NewRequest(row.method, "/", strings.NewReader(row.body)), httptest.NewRecorder()
		request.Header.Set(Header, row.header)
		handler.ServeHTTP(reply, request)
		if reply.Code != row.want || (reply.Body.String() == body) != (row.want == http.StatusOK) {
			t.Errorf("%s: got %d and %q", name, reply.Code, reply.Body)
		}
	}
	if p.fetches != 1 {
		t.Errorf("the key was fetched %d times, though no signature named another", p.fetches)
	}
}

func TestARotationIsFollowedThoughSignaturesNameNoKey(t *testing.T) {
	scheme := mldsa65.Scheme()
	public, _ := scheme.DeriveKey(make([]byte, scheme.SeedSize()))
	v, err := NewVerifier(func() ([]byte, error) { return pki.MarshalPKIXPublicKey(public) }, 0)
	if err != nil {
		t.Fatal(err)
	}
	public, private := scheme.DeriveKey([]byte(strings.Repeat("2", scheme.SeedSize())))
	signature := scheme.Sign(private, []byte(body), &sign.SignatureOpts{Context: Context})
	if err := v.Verify([]byte(body), base64.StdEncoding.EncodeToString(signature)); err != nil {
		t.Error(err)
	}
}

func TestARotationIsFollowedOnceItIsPublished(t *testing.T) {
	v, p := newVerifier(t, 0)
	for _, p.file = range []string{"before.pem", "missing.pem", "version1.sig"} {
		if err := v.Verify([]byte(body), header(t, "version2")); !errors.Is(err, isosign.ErrUnknownKey) {
			t.Errorf("with %s, version 2 gives %v", p.file, err)
		}
		if err := v.Verify([]byte(body), header(t, "version1")); err != nil {
			t.Errorf("with %s, version 1 gives %v", p.file, err)
		}
	}
	p.file, p.fetches = "after.pem", 0
	for _, name := range []string{"version2", "version1", "version2"} {
		if err := v.Verify([]byte(body), header(t, name)); err != nil || p.fetches != 1 {
			t.Errorf("%s gives %v after %d fetches", name, err, p.fetches)
		}
	}
}

func TestUnknownKeysCauseOneFetchInAnInterval(t *testing.T) {
	v, p := newVerifier(t, 24*time.Hour)
	for range 5 {
		if err := v.Verify([]byte(body), header(t, "version2")); !errors.Is(err, isosign.ErrInvalidSignature) {
			t.Errorf("got %v", err)
		}
	}
	if p.fetches != 2 {
		t.Errorf("the key was fetched %d times, want once at the start and once more", p.fetches)
	}
}

func TestAKeyThatCannotServeIsRefusedAtTheStart(t *testing.T) {
	for file, part := range map[string]string{"missing.pem": "cannot fetch", "ed25519.pem": "context string"} {
		if _, err := NewVerifier((&publisher{file: file}).fetch, 0); err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%s gives %v", file, err)
		}
	}
}
