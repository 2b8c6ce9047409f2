package chaum

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	"google.golang.org/grpc"

	pb "example.org/isosign-examples/gen/isosignv1"
)

// Outcome is the result of an exchange that had no error.
type Outcome string

const (
	Proved       Outcome = "proved"        // The claim is true.
	Declined     Outcome = "declined"      // The signer says that it is false, which proves nothing.
	WrongProof   Outcome = "wrong_proof"   // The signer is faulty or dishonest.
	PlainlyFalse Outcome = "plainly_false" // The bytes cannot be a signature of any message.
)

// Holds reports whether the outcome establishes a claim of this kind.
func (o Outcome) Holds(kind Kind) bool {
	return o == Proved || o == PlainlyFalse && kind == Disavow
}

// Prove asks the signer for a proof of the claim, and checks it. An error
// means no verdict. It is safe to call again: each call has a new challenge.
func Prove(ctx context.Context, client pb.SignerServiceClient, claim Claim) (Outcome, error) {
	y, err := decodePublicKey(claim.PublicKey)
	if err != nil {
		return "", err
	}
	if len(claim.Context) > maxContext {
		return "", fmt.Errorf("a context has at most %d bytes", maxContext)
	}
	if claim.Kind != Confirm && claim.Kind != Disavow {
		return "", fmt.Errorf("%q is neither confirm nor disavow", claim.Kind)
	}
	// Text, or a signature with a newline after it, may be a genuine one that was saved badly.
	if len(claim.Signature) != 33 || claim.Signature[0]&^1 != 2 {
		return "", errors.New("the signature is not 33 bytes that start with 2 or 3")
	}
	signature, ok := decodePoints(claim.Signature, 1)
	if !ok {
		return PlainlyFalse, nil
	}
	st := statement{y: y, m: claim.messagePoint(), s: signature[0]}

	c := curve.RandomScalar(rand.Reader)
	challenge, err := c.MarshalBinary()
	if err != nil {
		return "", err
	}
	nonce := make([]byte, nonceSize)
	if _, err := rand.Read(nonce); err != nil {
		return "", err
	}
	fingerprint := sha256.Sum256(claim.PublicKey)
	move1 := &pb.ProofClaim{
		KeyName:     claim.KeyName,
		Fingerprint: fingerprint[:],
		Data: &pb.ProofClaim_Digest{
			Digest: &pb.Digest{Digest: &pb.Digest_Sha512{Sha512: claim.Digest[:]}},
		},
		Context:            claim.Context,
		Signature:          claim.Signature,
		VerifierCommitment: claim.commit(challenge, nonce),
	}
	move3 := &pb.ProofOpening{Challenge: challenge, Nonce: nonce}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel() // Frees the stream, however far it got.
	if claim.Kind == Confirm {
		stream, err := client.Confirm(ctx)
		if err != nil {
			return "", err
		}
		return exchange(stream, stream.Recv,
			&pb.ConfirmRequest{Move: &pb.ConfirmRequest_Claim{Claim: move1}},
			&pb.ConfirmRequest{Move: &pb.ConfirmRequest_Opening{Opening: move3}},
			func(move2, move4 []byte) bool { return st.confirmed(move2, c, move4) })
	}
	stream, err := client.Disavow(ctx)
	if err != nil {
		return "", err
	}
	return exchange(stream, stream.Recv,
		&pb.DisavowRequest{Move: &pb.DisavowRequest_Claim{Claim: move1}},
		&pb.DisavowRequest{Move: &pb.DisavowRequest_Opening{Opening: move3}},
		func(move2, move4 []byte) bool { return st.disavowed(move2, c, move4) })
}

// signerMove is a ConfirmResponse or a DisavowResponse.
type signerMove interface {
	GetCommitment() *pb.ProofCommitment
	GetDeclined() *pb.ProofDeclined
	GetResponse() *pb.ProofResponse
}

func exchange[M signerMove](stream grpc.ClientStream, receive func() (M, error),
	move1, move3 any, check func(move2, move4 []byte) bool) (Outcome, error) {
	// A stream that ended with OK gives a nil move, whose getters give nil.
	ask := func(request any) (move M, err error) {
		// Sending returns io.EOF if the stream has ended. Receiving then returns its status.
		if err = stream.SendMsg(request); err == nil || errors.Is(err, io.EOF) {
			move, err = receive()
		}
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return move, err
	}

	move2, err := ask(move1)
	if err != nil {
		return "", err
	}
	if move2.GetDeclined() != nil {
		return Declined, nil
	}
	if move2.GetCommitment() == nil {
		return WrongProof, nil
	}
	move4, err := ask(move3)
	if err != nil {
		return "", err
	}
	if !check(move2.GetCommitment().GetCommitment(), move4.GetResponse().GetResponse()) {
		return WrongProof, nil
	}
	return Proved, nil
}
