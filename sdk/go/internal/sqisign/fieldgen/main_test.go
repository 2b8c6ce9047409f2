package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestTheGeneratedFilesAreCurrent(t *testing.T) {
	for _, p := range primes {
		want, err := p.source()
		if err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile(filepath.Join("..", p.fileName())); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is missing or out of date; run go generate in internal/sqisign", p.fileName())
		}
	}
}
