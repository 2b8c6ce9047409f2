// Command webhook-receiver PEM_FILE accepts the webhooks that the file's key
// signed. It needs no server, and reads the file again after a rotation.
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"os"

	"example.org/isosign/webhook"
)

func main() {
	verifier, err := webhook.NewVerifier(func() ([]byte, error) { return os.ReadFile(os.Args[1]) }, 0)
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(listener.Addr())
	log.Fatal(http.Serve(listener, verifier.Handler(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusNoContent) // The signature of r.Body is valid.
	})))
}
