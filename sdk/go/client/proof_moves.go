package client

import (
	"context"
	_ "crypto/sha512" // This is the hash of chaum-p256.
	"io"

	"google.golang.org/grpc"

	"example.org/isosign"
	pb "example.org/isosign/isosignv1"
)

// versionProof is a claim about one version of a trusted key.
type versionProof struct {
	keyName string
	key     *isosign.PublicKey
	index   int // The place of version among the key's.
	version isosign.KeyVersion
	claim   isosign.Claim
}

// signerMove is a ConfirmResponse or a DisavowResponse.
type signerMove interface {
	GetCommitment() *pb.ProofCommitment
	GetDeclined() *pb.ProofDeclined
	GetResponse() *pb.ProofResponse
}

// proofRPC holds all that differs between the RPCs Confirm and Disavow.
type proofRPC struct {
	method  string
	claim   func(*pb.ProofClaim) any
	opening func(*pb.ProofOpening) any
	newMove func() signerMove
}

var proofRPCs = map[isosign.ClaimKind]proofRPC{
	isosign.Confirm: {
		pb.SignerService_Confirm_FullMethodName,
		func(c *pb.ProofClaim) any { return &pb.ConfirmRequest{Move: &pb.ConfirmRequest_Claim{Claim: c}} },
		func(o *pb.ProofOpening) any { return &pb.ConfirmRequest{Move: &pb.ConfirmRequest_Opening{Opening: o}} },
		func() signerMove { return new(pb.ConfirmResponse) },
	},
	isosign.Disavow: {
		pb.SignerService_Disavow_FullMethodName,
		func(c *pb.ProofClaim) any { return &pb.DisavowRequest{Move: &pb.DisavowRequest_Claim{Claim: c}} },
		func(o *pb.ProofOpening) any { return &pb.DisavowRequest{Move: &pb.DisavowRequest_Opening{Opening: o}} },
		func() signerMove { return new(pb.DisavowResponse) },
	},
}

// attemptProof makes one call, with a challenge of its own.
func (c *Client) attemptProof(ctx context.Context, proof versionProof) (isosign.ProofResult, error) {
	check, err := proof.key.StartProof(proof.index, proof.claim)
	if err != nil {
		return isosign.ProofResult{}, localError(err)
	}
	if result, ok := check.ResultWithoutProof(); ok {
		return result, nil
	}
	claim, err := proof.encodeClaim(check.VerifierCommitment())
	if err != nil {
		return isosign.ProofResult{}, err
	}

	ctx, cancel := context.WithCancel(ctx) // This ends a stream that is left unfinished.
	defer cancel()
	rpc := proofRPCs[proof.claim.Kind]
	stream, err := c.channel().NewStream(ctx, &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, rpc.method, grpc.StaticMethod())
	if err != nil {
		return isosign.ProofResult{}, c.explain(ctx, err, false, nil)
	}
	c.reached.Store(true)
	result, err := rpc.exchange(stream, claim, check)
	if err != nil {
		return isosign.ProofResult{}, c.explain(ctx, err, true, stream.Trailer())
	}
	return result, nil
}

// encodeClaim returns move 1. It carries the message's digest, so the message
// may have any size.
func (p versionProof) encodeClaim(verifierCommitment []byte) (*pb.ProofClaim, error) {
	message := p.claim.Message
	if message.Digest == 0 {
		message.Digest = p.key.Algorithm().Digest
		hash := message.Digest.New()
		hash.Write(message.Bytes)
		message.Bytes = hash.Sum(nil)
	}
	digest, err := encodeDigest(message)
	return &pb.ProofClaim{
		KeyName:            p.keyName,
		Fingerprint:        p.version.Fingerprint(),
		Data:               &pb.ProofClaim_Digest{Digest: digest},
		Context:            message.Context,
		Signature:          p.claim.Signature,
		VerifierCommitment: verifierCommitment,
	}, err
}

// exchange carries the four moves. An error means that the call failed while the
// signer still owed a move. A signer that ends with OK then has given a wrong proof.
func (rpc proofRPC) exchange(stream grpc.ClientStream, claim *pb.ProofClaim, check *isosign.ProofCheck) (isosign.ProofResult, error) {
	move, err := rpc.ask(stream, rpc.claim(claim))
	switch {
	case err == io.EOF:
		return wrongProof("the signer sent nothing"), nil
	case err != nil:
		return isosign.ProofResult{}, err
	case move.GetDeclined() != nil:
		return rpc.awaitEnd(stream, isosign.ProofResult{Outcome: isosign.Declined, Reason: "the signer says that the claim is false"}), nil
	case move.GetCommitment() == nil:
		return wrongProof("the signer did not begin with a commitment"), nil
	}

	opening, err := check.Open(move.GetCommitment().Commitment)
	if err != nil {
		return isosign.ProofResult{}, err
	}
	move, err = rpc.ask(stream, rpc.opening(&pb.ProofOpening{Challenge: opening.Challenge, Nonce: opening.Nonce}))
	switch {
	case err == io.EOF:
		return wrongProof("the signer stopped after its commitment"), nil
	case err != nil:
		return isosign.ProofResult{}, err
	case move.GetResponse() == nil:
		return wrongProof("the signer did not respond to the challenge"), nil
	}

	result, err := check.Finish(move.GetResponse().Response)
	return rpc.awaitEnd(stream, result), err
}

// ask sends one of our moves, and returns the signer's next.
func (rpc proofRPC) ask(stream grpc.ClientStream, request any) (signerMove, error) {
	// After io.EOF the stream has ended, and RecvMsg says why.
	if err := stream.SendMsg(request); err != nil && err != io.EOF {
		return nil, err
	}
	move := rpc.newMove()
	return move, stream.RecvMsg(move)
}

// awaitEnd lets the signer end the call, so that it is not logged as cancelled.
// However the call ends, the result stands unless another message comes.
func (rpc proofRPC) awaitEnd(stream grpc.ClientStream, result isosign.ProofResult) isosign.ProofResult {
	stream.CloseSend()
	if stream.RecvMsg(rpc.newMove()) == nil {
		return wrongProof("the signer sent a message after its last move")
	}
	return result
}

func wrongProof(reason string) isosign.ProofResult {
	return isosign.ProofResult{Outcome: isosign.WrongProof, Reason: reason}
}
