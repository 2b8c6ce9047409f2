package connect

import (
	"context"
	"net"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"

	pb "example.org/isosign-examples/gen/isosignv1"
)

// replica answers with its number in place of a key's version.
type replica struct {
	pb.UnimplementedSignerServiceServer
	number uint32
}

func (r replica) Sign(context.Context, *pb.SignRequest) (*pb.SignResponse, error) {
	return &pb.SignResponse{KeyVersion: r.number}, nil
}

func TestCallsReachEveryAddress(t *testing.T) {
	const replicas = 3
	var state resolver.State
	for number := uint32(0); number < replicas; number++ {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		server := grpc.NewServer()
		pb.RegisterSignerServiceServer(server, replica{number: number})
		go server.Serve(listener)
		defer server.Stop()
		state.Addresses = append(state.Addresses, resolver.Address{Addr: listener.Addr().String()})
	}
	names := manual.NewBuilderWithScheme("test")
	names.InitialState(state)
	channel, err := grpc.NewClient("test:///replicas", grpc.WithResolvers(names), grpc.WithNoProxy(),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDefaultServiceConfig(ServiceConfig))
	if err != nil {
		t.Fatal(err)
	}
	defer channel.Close()

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for seen := map[uint32]bool{}; len(seen) < replicas; {
		reply, err := pb.NewSignerServiceClient(channel).Sign(ctx, &pb.SignRequest{})
		if err != nil {
			t.Fatalf("only %v answered: %v", seen, err)
		}
		seen[reply.KeyVersion] = true
	}
}
