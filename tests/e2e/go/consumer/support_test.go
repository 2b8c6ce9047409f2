// Package consumer uses the module as another program would, against the real
// server that test_go_client.py starts. That script puts the module's path in
// place of MODULE.
package consumer

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"MODULE"
	"MODULE/client"
)

var (
	order   = isosign.Message{Bytes: []byte("pay 10\n")} // This is also the file "message".
	forgery = isosign.Message{Bytes: []byte("pay 99\n")}
)

// ok returns a value that must come without an error. A panic fails the test,
// which has the process to itself.
func ok[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// errorOf returns the error of a call whose value does not matter.
func errorOf[T any](_ T, err error) error { return err }

func connect(t *testing.T) *client.Client {
	c := ok(client.New(client.OptionsFromEnv()))
	t.Cleanup(func() { c.Close() })
	return c
}

// newKey makes a key that is named after its algorithm.
func newKey(t *testing.T, c *client.Client, algorithm string) client.KeyRef {
	return client.KeyRef{Name: ok(c.CreateKey(t.Context(), "shop/"+algorithm, algorithm)).Name}
}

func at(key client.KeyRef, version uint32) client.KeyRef {
	return client.KeyRef{Name: key.Name, Version: version}
}

// cli runs the isosign command, which must succeed.
func cli(t *testing.T, words string) {
	t.Helper()
	if output, err := exec.Command("isosign", strings.Fields(words)...).CombinedOutput(); err != nil {
		t.Fatalf("isosign %s: %v: %s", words, err, output)
	}
}

// publish returns the file with all versions of a key that the command writes.
func publish(t *testing.T, key client.KeyRef, format string) []byte {
	cli(t, "key public "+key.Name+" --all --format "+format+" --out published")
	return ok(os.ReadFile("published"))
}

func want[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func wantCode(t *testing.T, err error, code codes.Code) {
	t.Helper()
	if status.Code(err) != code {
		t.Errorf("got the error %v, want %v", err, code)
	}
}
