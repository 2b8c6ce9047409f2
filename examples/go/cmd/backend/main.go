// Backend signs and verifies orders through the stock generated stubs.
//
//	backend --server HOST:PORT --tls-cert F --tls-key F --tls-ca F KEY
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"time"

	"google.golang.org/grpc/codes"

	"example.org/isosign-examples/connect"
	pb "example.org/isosign-examples/gen/isosignv1"
)

// orders signs with one key. Every call has a deadline, which covers its retries.
type orders struct {
	client  pb.SignerServiceClient
	key     string
	timeout time.Duration
}

func (o orders) request(order string) *pb.SignRequest {
	return &pb.SignRequest{KeyName: o.key, Data: &pb.SignRequest_Message{Message: []byte(order)}}
}

func (o orders) sign(ctx context.Context, order string) (*pb.SignResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, o.timeout)
	defer cancel()
	return o.client.Sign(ctx, o.request(order))
}

// verify returns an error only when there is no verdict.
func (o orders) verify(ctx context.Context, order string, signature []byte) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, o.timeout)
	defer cancel()
	reply, err := o.client.Verify(ctx, &pb.VerifyRequest{
		Key:       &pb.VerifyRequest_KeyName{KeyName: o.key},
		Data:      &pb.VerifyRequest_Message{Message: []byte(order)},
		Signature: signature,
	})
	return reply.GetVerdict() == pb.Verdict_VERDICT_VALID, err
}

// signAll returns a result for each request. The retry policy sees only the status of
// the whole call: an item that the server was too busy for has its own RetryAfterMs.
func (o orders) signAll(ctx context.Context, requests ...*pb.SignRequest) ([]*pb.SignResult, error) {
	ctx, cancel := context.WithTimeout(ctx, o.timeout)
	defer cancel()
	reply, err := o.client.BatchSign(ctx, &pb.BatchSignRequest{Requests: requests})
	return reply.GetResults(), err
}

func run(ctx context.Context) error {
	options := connect.Flags()
	timeout := flag.Duration("timeout", 30*time.Second, "the deadline of each call")
	flag.Parse()
	if flag.NArg() != 1 {
		return errors.New("name one key, after the flags")
	}
	channel, err := options.Dial()
	if err != nil {
		return err
	}
	defer channel.Close()
	shop := orders{pb.NewSignerServiceClient(channel), flag.Arg(0), *timeout}

	signed, err := shop.sign(ctx, "order 1")
	if err != nil {
		return err
	}
	fmt.Printf("signed with version %d (%s)\n", signed.KeyVersion, signed.Algorithm)
	for _, order := range []string{"order 1", "order 9"} {
		valid, err := shop.verify(ctx, order, signed.Signature)
		if err != nil {
			return err
		}
		fmt.Printf("%s: %s\n", order, map[bool]string{true: "valid", false: "invalid"}[valid])
	}

	// The second item names a version that does not exist, and fails alone.
	stale := shop.request("order 3")
	stale.KeyVersion = 999
	results, err := shop.signAll(ctx, shop.request("order 2"), stale, shop.request("order 4"))
	if err != nil {
		return err
	}
	for i, result := range results {
		if item := result.GetResponse(); item != nil {
			fmt.Printf("item %d: %d bytes\n", i, len(item.Signature))
		} else {
			failure := result.GetError()
			fmt.Printf("item %d: %s: %s\n", i, codes.Code(failure.GetCode()), failure.GetMessage())
		}
	}
	return nil
}

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "backend:", err)
		os.Exit(2)
	}
}
