package client

import (
	"bytes"
	"crypto/rand"
	"crypto/sha512"
	"slices"
	"testing"

	"github.com/cloudflare/circl/group"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.org/isosign"
	pb "example.org/isosign/isosignv1"
)

var curve = group.P256

// chaumKey is a private key of chaum-p256, as docs/specifications/undeniable.md
// defines it.
type chaumKey struct {
	isosign.KeyVersion
	x group.Scalar
}

func newChaumKey(number uint32) chaumKey {
	x := curve.RandomNonZeroScalar(rand.Reader)
	encoded := append([]byte{1, 2}, points(curve.NewElement().MulGen(x))...)
	return chaumKey{isosign.KeyVersion{Number: number, Encoded: encoded}, x}
}

func (k chaumKey) messagePoint(digest, context []byte) group.Element {
	var input []byte
	for _, field := range [][]byte{k.Encoded, context, digest} {
		input = append(append(input, byte(len(field))), field...)
	}
	return curve.HashToElement(input, []byte("isosign-v1-chaum-p256-P256_XMD:SHA-256_SSWU_RO_"))
}

func (k chaumKey) sign(message isosign.Message) []byte {
	digest := sha512.Sum512(message.Bytes)
	return points(mul(k.x, k.messagePoint(digest[:], message.Context)))
}

// prove returns move 2 and the function that gives move 4, and whether the claim
// is true. For a false claim they are the best that a liar can do: well formed,
// and right in one of the two equations.
func (k chaumKey) prove(kind isosign.ClaimKind, claim *pb.ProofClaim) (commitment []byte, respond func(c group.Scalar) []byte, isTrue bool) {
	g, y := curve.Generator(), curve.NewElement().MulGen(k.x)
	m, s := k.messagePoint(claim.GetDigest().GetSha512(), claim.Context), curve.NewElement()
	s.UnmarshalBinary(claim.Signature)
	genuine := s.IsEqual(mul(k.x, m))
	k1, k2, r := curve.RandomNonZeroScalar(rand.Reader), curve.RandomNonZeroScalar(rand.Reader), curve.RandomNonZeroScalar(rand.Reader)
	if kind == isosign.Confirm {
		return points(mul(k1, g), mul(k1, m)), func(c group.Scalar) []byte { return mulAdd(c, k.x, k1) }, genuine
	}
	blinded := mul(r, sub(mul(k.x, m), s))
	if genuine {
		blinded = mul(r, g) // The true value is the identity, which has no encoding.
	}
	return points(blinded, sub(mul(k1, g), mul(k2, y)), sub(mul(k1, m), mul(k2, s))), func(c group.Scalar) []byte {
		return append(mulAdd(c, curve.NewScalar().Mul(k.x, r), k1), mulAdd(c, r, k2)...)
	}, !genuine
}

func mul(k group.Scalar, p group.Element) group.Element { return curve.NewElement().Mul(p, k) }
func sub(p, q group.Element) group.Element {
	return curve.NewElement().Add(p, curve.NewElement().Neg(q))
}

// mulAdd returns the encoding of ab + c.
func mulAdd(a, b, c group.Scalar) []byte {
	encoded, _ := curve.NewScalar().Add(curve.NewScalar().Mul(a, b), c).MarshalBinary()
	return encoded
}

func points(elements ...group.Element) (encoded []byte) {
	for _, element := range elements {
		one, _ := element.MarshalBinaryCompress()
		encoded = append(encoded, one...)
	}
	return encoded
}

// prover is a signer with some versions of a key.
type prover struct {
	keys []chaumKey
	// lies makes it send a proof of a false claim, where it should decline.
	lies bool
}

// serve plays the signer. The two RPCs have the same wire format, so the messages
// of Confirm serve for both.
func (p prover) serve(kind isosign.ClaimKind) func(grpc.ServerStream) error {
	return func(stream grpc.ServerStream) error {
		var request pb.ConfirmRequest
		if err := stream.RecvMsg(&request); err != nil {
			return err
		}
		claim := request.GetClaim()
		i := slices.IndexFunc(p.keys, func(k chaumKey) bool { return bytes.Equal(k.Fingerprint(), claim.Fingerprint) })
		if i < 0 {
			return status.Error(codes.NotFound, "no version has the fingerprint")
		}
		commitment, respond, isTrue := p.keys[i].prove(kind, claim)
		if !isTrue && !p.lies {
			return stream.SendMsg(declinedMove)
		}
		stream.SendMsg(commitmentMove(commitment))
		if err := stream.RecvMsg(&request); err != nil {
			return err
		}
		challenge := curve.NewScalar()
		challenge.UnmarshalBinary(request.GetOpening().Challenge)
		return stream.SendMsg(responseMove(respond(challenge)))
	}
}

func (p prover) start(t *testing.T) *mock {
	return startMock(t, handlers{"Confirm": p.serve(isosign.Confirm), "Disavow": p.serve(isosign.Disavow)})
}

var declinedMove = &pb.ConfirmResponse{Move: &pb.ConfirmResponse_Declined{Declined: &pb.ProofDeclined{}}}

func commitmentMove(commitment []byte) *pb.ConfirmResponse {
	return &pb.ConfirmResponse{Move: &pb.ConfirmResponse_Commitment{Commitment: &pb.ProofCommitment{Commitment: commitment}}}
}

func responseMove(response []byte) *pb.ConfirmResponse {
	return &pb.ConfirmResponse{Move: &pb.ConfirmResponse_Response{Response: &pb.ProofResponse{Response: response}}}
}

func trust(t *testing.T, keys ...chaumKey) *isosign.PublicKey {
	var versions []isosign.KeyVersion
	for _, key := range keys {
		versions = append(versions, key.KeyVersion)
	}
	trusted, err := isosign.NewPublicKey(versions)
	must(t, err)
	return trusted
}

// verdict is a ProofResult without its reason.
type verdict struct {
	holds   bool
	outcome isosign.ProofOutcome
	version uint32
}

func (want verdict) check(t *testing.T) func(isosign.ProofResult, error) {
	return func(got isosign.ProofResult, err error) {
		t.Helper()
		if err != nil || (verdict{got.Holds, got.Outcome, got.KeyVersion}) != want {
			t.Errorf("got %+v and %v, want %+v", got, err, want)
		}
	}
}

var (
	version1, version2 = newChaumKey(1), newChaumKey(2)
	receipt            = isosign.Message{Bytes: []byte("paid 10"), Context: []byte("till")}
	forgery            = isosign.Message{Bytes: []byte("paid 99"), Context: []byte("till")}
	receiptSignature   = version1.sign(receipt)
)

func TestAConfirmationNeedsOneVersionAndADisavowalAll(t *testing.T) {
	c := prover{keys: []chaumKey{version1, version2}}.start(t).connect(t, Options{})
	ctx, key := t.Context(), trust(t, version2, version1)
	verdict{true, isosign.Proved, 1}.check(t)(c.Confirm(ctx, "receipts", key, receipt, receiptSignature))
	verdict{false, isosign.Declined, 1}.check(t)(c.Disavow(ctx, "receipts", key, receipt, receiptSignature))
	verdict{false, isosign.Declined, 0}.check(t)(c.Confirm(ctx, "receipts", key, forgery, receiptSignature))
	verdict{true, isosign.Proved, 0}.check(t)(c.Disavow(ctx, "receipts", key, forgery, receiptSignature))
}

func TestADishonestSignerIsCaughtAndNotAskedAgain(t *testing.T) {
	m := prover{keys: []chaumKey{version1}, lies: true}.start(t)
	c, ctx, key := m.connect(t, Options{}), t.Context(), trust(t, version1)
	verdict{false, isosign.WrongProof, 1}.check(t)(c.Confirm(ctx, "receipts", key, forgery, receiptSignature))
	verdict{false, isosign.WrongProof, 1}.check(t)(c.Disavow(ctx, "receipts", key, receipt, receiptSignature))
	m.wantCalls(t, "Confirm", 1)
	m.wantCalls(t, "Disavow", 1)

	// The same signer convinces when the claims are true, so the lie is what was caught.
	verdict{true, isosign.Proved, 1}.check(t)(c.Confirm(ctx, "receipts", key, receipt, receiptSignature))
	verdict{true, isosign.Proved, 1}.check(t)(c.Disavow(ctx, "receipts", key, forgery, receiptSignature))
}

func TestASignerCannotDisavowByLackingAVersion(t *testing.T) {
	c := prover{keys: []chaumKey{version2}}.start(t).connect(t, Options{})
	result, err := c.Disavow(t.Context(), "receipts", trust(t, version2, version1), receipt, receiptSignature)
	wantError(t, err, codes.NotFound, "fingerprint")
	if result.Holds {
		t.Error("the disavowal holds")
	}
}

func TestAMissingVersionHidesNeitherAProofNorALie(t *testing.T) {
	c := prover{keys: []chaumKey{version1}, lies: true}.start(t).connect(t, Options{})
	key := trust(t, version2, version1)
	verdict{true, isosign.Proved, 1}.check(t)(c.Confirm(t.Context(), "receipts", key, receipt, receiptSignature))
	verdict{false, isosign.WrongProof, 1}.check(t)(c.Confirm(t.Context(), "receipts", key, forgery, receiptSignature))
}

func TestMovesOutOfOrderAreAWrongProof(t *testing.T) {
	honest := prover{keys: []chaumKey{version1}}.serve(isosign.Confirm)
	sends := func(moves ...*pb.ConfirmResponse) func(grpc.ServerStream) error {
		return func(stream grpc.ServerStream) error {
			for _, move := range moves {
				stream.SendMsg(move)
			}
			return nil
		}
	}
	for name, signer := range map[string]func(grpc.ServerStream) error{
		"nothing":                   sends(),
		"an empty move":             sends(&pb.ConfirmResponse{}),
		"a response first":          sends(responseMove(nil)),
		"only a commitment":         sends(commitmentMove(nil)),
		"empty bytes":               sends(commitmentMove(nil), responseMove(nil)),
		"declining after move 3":    sends(commitmentMove(nil), declinedMove),
		"a message after declining": sends(declinedMove, declinedMove),
		"a message after the proof": func(stream grpc.ServerStream) error { honest(stream); return stream.SendMsg(declinedMove) },
	} {
		t.Run(name, func(t *testing.T) {
			m := startMock(t, handlers{"Confirm": signer})
			verdict{false, isosign.WrongProof, 1}.check(t)(m.connect(t, Options{}).Confirm(t.Context(), "receipts", trust(t, version1), receipt, receiptSignature))
			m.wantCalls(t, "Confirm", 1)
		})
	}
}

func TestAFailedProofStartsAgainWithANewChallenge(t *testing.T) {
	challenges := make(chan string, 2)
	hangsUp := func(stream grpc.ServerStream) error {
		var request pb.ConfirmRequest
		stream.RecvMsg(&request)
		stream.SendMsg(commitmentMove(nil))
		stream.RecvMsg(&request)
		challenges <- string(request.GetOpening().GetChallenge())
		return status.Error(codes.Unavailable, "the server is stopping")
	}
	honest := prover{keys: []chaumKey{version1}}.serve(isosign.Confirm)
	m := startMock(t, handlers{"Confirm": inTurn(hangsUp, hangsUp, failing(honest, failure{codes.ResourceExhausted, "1"}))})
	verdict{true, isosign.Proved, 1}.check(t)(m.connect(t, Options{}).Confirm(t.Context(), "receipts", trust(t, version1), receipt, receiptSignature))
	m.wantCalls(t, "Confirm", 4)
	if first, second := <-challenges, <-challenges; first == second {
		t.Errorf("both attempts had the challenge %x", first)
	}
}

func TestAnUnavailableSignerIsNotAskedAboutOtherVersions(t *testing.T) {
	m := startMock(t, handlers{"Confirm": failing(nil, failure{codes.Unavailable, ""})})
	_, err := m.connect(t, Options{RetryFor: -1}).Confirm(t.Context(), "receipts", trust(t, version2, version1), receipt, receiptSignature)
	wantError(t, err, codes.Unavailable, "the test asked")
	m.wantCalls(t, "Confirm", 1)
}

func TestSomeClaimsNeverReachTheSigner(t *testing.T) {
	m := startMock(t, nil)
	c, ctx, key := m.connect(t, Options{}), t.Context(), trust(t, version1)
	offTheCurve := append([]byte{2}, bytes.Repeat([]byte{0xff}, 32)...)
	verdict{false, isosign.PlainlyFalse, 1}.check(t)(c.Confirm(ctx, "receipts", key, receipt, offTheCurve))
	verdict{true, isosign.PlainlyFalse, 1}.check(t)(c.Disavow(ctx, "receipts", key, receipt, offTheCurve))

	_, err := c.Disavow(ctx, "receipts", key, receipt, append(bytes.Clone(receiptSignature), '\n'))
	wantError(t, err, codes.InvalidArgument, "33 bytes")
	_, err = c.Disavow(ctx, "receipts", nil, receipt, receiptSignature)
	wantError(t, err, codes.InvalidArgument, "trusted public key")
	m.wantCalls(t, "Confirm", 0)
	m.wantCalls(t, "Disavow", 0)
}
