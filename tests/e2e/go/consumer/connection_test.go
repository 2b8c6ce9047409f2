package consumer

import (
	"context"
	"strings"
	"testing"

	"MODULE"
	"MODULE/client"
)

func TestTheServersNameAndMutualTLSAreChecked(t *testing.T) {
	t.Setenv("ISOSIGN_TLS_SERVER_NAME", "replicas")
	want(t, ok(connect(t).IsServing(t.Context())), true)

	wrongName := client.OptionsFromEnv()
	wrongName.TLSServerName = "elsewhere"
	for cause, options := range map[string]client.Options{"TLS name": wrongName, "if it uses mutual TLS": {Server: wrongName.Server}} {
		if _, err := ok(client.New(options)).Algorithms(t.Context()); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got the error %v, want one with %q", err, cause)
		}
	}
}

// test_go_client.py looks for these IDs in the audit log.
func TestCallsCarryTheirIDs(t *testing.T) {
	c, key := connect(t), client.KeyRef{Name: "shop/receipts"}
	traced := client.WithTraceparent(t.Context(), "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01")
	as := func(id string) context.Context { return client.WithRequestID(traced, id) }
	ok(c.CreateKey(as("create"), key.Name, "chaum-p256"))
	public := ok(c.PublicKey(as("fetch"), key))
	signature := ok(c.Sign(as("sign"), key, order))
	want(t, c.SignMany(as("batch"), key, []isosign.Message{order, order})[1].Err, nil)
	want(t, ok(c.Confirm(as("proof"), key.Name, public, order, signature.Bytes)).Holds, true)
}
