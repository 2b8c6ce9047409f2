// Prove checks the signer's proof about a chaum-p256 signature. It prints an outcome
// for each version that it tries, and exits as `isosign confirm` and `disavow` do.
//
//	prove --server HOST:PORT --tls-cert F --tls-key F --tls-ca F --public-key PEM
//	      [--context TEXT] confirm|disavow KEY FILE SIG
package main

import (
	"context"
	"crypto/sha512"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"time"

	"example.org/isosign-examples/chaum"
	"example.org/isosign-examples/connect"
	pb "example.org/isosign-examples/gen/isosignv1"
)

func hashFile(path string) (digest [sha512.Size]byte, err error) {
	file, err := os.Open(path)
	if err != nil {
		return digest, err
	}
	defer file.Close()
	hash := sha512.New()
	_, err = io.Copy(hash, file)
	copy(digest[:], hash.Sum(nil))
	return digest, err
}

func run() (bool, error) {
	options := connect.Flags()
	pemPath := flag.String("public-key", "", "a file from: isosign key public --all")
	signedFor := flag.String("context", "", "the signature's context")
	timeout := flag.Duration("timeout", 30*time.Second, "the deadline of each proof")
	flag.Parse()
	kind := chaum.Kind(flag.Arg(0))
	if flag.NArg() != 4 || kind != chaum.Confirm && kind != chaum.Disavow {
		return false, errors.New("after the flags, give: confirm|disavow KEY FILE SIG")
	}

	file, err := os.ReadFile(*pemPath)
	if err != nil {
		return false, fmt.Errorf("--public-key: %w", err)
	}
	versions, err := chaum.ParsePEM(file)
	if err != nil {
		return false, fmt.Errorf("%s: %w", *pemPath, err)
	}
	claim := chaum.Claim{Kind: kind, KeyName: flag.Arg(1), Context: []byte(*signedFor)}
	if claim.Digest, err = hashFile(flag.Arg(2)); err != nil {
		return false, err
	}
	if claim.Signature, err = os.ReadFile(flag.Arg(3)); err != nil {
		return false, err
	}
	channel, err := options.Dial()
	if err != nil {
		return false, err
	}
	defer channel.Close()

	// One version is enough to confirm, and a disavowal needs them all.
	for _, claim.PublicKey = range versions {
		ctx, cancel := context.WithTimeout(context.Background(), *timeout)
		outcome, err := chaum.Prove(ctx, pb.NewSignerServiceClient(channel), claim)
		cancel()
		if err != nil {
			return false, err
		}
		fmt.Println(outcome)
		if holds := outcome.Holds(kind); holds == (kind == chaum.Confirm) {
			return holds, nil
		}
	}
	return kind == chaum.Disavow, nil
}

func main() {
	holds, err := run()
	if err != nil {
		fmt.Fprintln(os.Stderr, "prove:", err)
		os.Exit(2)
	}
	if !holds {
		os.Exit(1)
	}
}
