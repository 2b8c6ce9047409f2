package isosign

import (
	"bytes"
	"crypto/sha512"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cloudflare/circl/group"

	"example.org/isosign/internal/chaum"
	"example.org/isosign/internal/xof"
)

// signer is the signer's side of chaum-p256. It proves whatever it is asked to, and so is dishonest if the claim is false.
type signer struct {
	random  *rand.ChaCha8
	x       group.Scalar
	encoded []byte
	key     *PublicKey
}

var p256 = group.P256

func times(k group.Scalar, p group.Element) group.Element { return p256.NewElement().Mul(p, k) }

func minus(p, q group.Element) group.Element {
	return p256.NewElement().Add(p, p256.NewElement().Neg(q))
}

func encodePoints(points ...group.Element) (data []byte) {
	for _, point := range points {
		encoded, _ := point.MarshalBinaryCompress()
		data = append(data, encoded...)
	}
	return data
}

func newSigner(t *testing.T) *signer {
	s := &signer{random: rand.NewChaCha8([32]byte{1})}
	s.x = p256.RandomScalar(s.random)
	s.encoded = append([]byte{1, 2}, encodePoints(times(s.x, p256.Generator()))...)
	other := readFrozen(t, chaum.Name)[0].encodedKey(t)
	s.key = must(NewPublicKey([]KeyVersion{{Number: 6, Encoded: other}, {Number: 5, Encoded: s.encoded}}))(t)
	return s
}

func (s *signer) messagePoint(t *testing.T, message Message) group.Element {
	digest := sha512.Sum512(message.Bytes)
	return must(chaum.ParsePublicKey(s.encoded))(t).MessagePoint(digest[:], message.Context)
}

func (s *signer) claim(t *testing.T, kind ClaimKind, signed, claimed Message) Claim {
	return Claim{kind, claimed, encodePoints(times(s.x, s.messagePoint(t, signed)))}
}

// commit returns move 2, and the nonces and witnesses from which move 4 follows.
func (s *signer) commit(t *testing.T, claim Claim) (commitment []byte, nonces, witnesses []group.Scalar) {
	g, m, signature := p256.Generator(), s.messagePoint(t, claim.Message), p256.NewElement()
	if err := signature.UnmarshalBinary(claim.Signature); err != nil {
		t.Fatal(err)
	}
	k1, k2, r := p256.RandomScalar(s.random), p256.RandomScalar(s.random), p256.RandomScalar(s.random)
	if claim.Kind == Confirm {
		return encodePoints(times(k1, g), times(k1, m)), []group.Scalar{k1}, []group.Scalar{s.x}
	}
	c := times(r, minus(times(s.x, m), signature))
	if c.IsIdentity() {
		c = g // The signature is genuine, so the signer has to make up a point.
	}
	a, b := minus(times(k1, g), times(k2, times(s.x, g))), minus(times(k1, m), times(k2, signature))
	return encodePoints(c, a, b), []group.Scalar{k1, k2}, []group.Scalar{p256.NewScalar().Mul(s.x, r), r}
}

func (s *signer) prove(t *testing.T, versionIndex int, claim Claim) ProofResult {
	check := must(s.key.StartProof(versionIndex, claim))(t)
	if _, settled := check.ResultWithoutProof(); settled {
		t.Fatal("a well-formed signature needs no proof")
	}
	verifierCommitment := check.VerifierCommitment()
	commitment, nonces, witnesses := s.commit(t, claim)
	opening := must(check.Open(commitment))(t)
	clear(commitment) // The check must have kept its own copy.

	digest, kind := sha512.Sum512(claim.Message.Bytes), map[ClaimKind]string{Confirm: "confirm", Disavow: "disavow"}[claim.Kind]
	if !bytes.Equal(verifierCommitment, xof.Sum(32, chaum.Name, "verifier commitment", []byte(kind),
		s.key.Versions()[versionIndex].Encoded, digest[:], claim.Message.Context, claim.Signature, opening.Challenge, opening.Nonce)) {
		t.Error("the opening does not match the verifier's commitment")
	}
	c := p256.NewScalar()
	if err := c.UnmarshalBinary(opening.Challenge); err != nil {
		t.Fatal(err)
	}
	clear(opening.Challenge)
	var response []byte
	for i, nonce := range nonces {
		z := p256.NewScalar().Add(nonce, p256.NewScalar().Mul(c, witnesses[i]))
		response = append(response, must(z.MarshalBinary())(t)...)
	}
	return must(check.Finish(response))(t)
}

var offer = Message{Bytes: []byte("offer"), Context: []byte("sales")}

func TestOnlyATrueClaimCanBeProved(t *testing.T) {
	s := newSigner(t)
	otherMessage, otherContext := Message{Bytes: []byte("other"), Context: offer.Context}, Message{Bytes: offer.Bytes}
	for i, row := range []struct {
		kind    ClaimKind
		claimed Message
		isTrue  bool
	}{
		{Confirm, offer, true}, {Confirm, otherMessage, false}, {Confirm, otherContext, false},
		{Disavow, offer, false}, {Disavow, otherMessage, true}, {Disavow, otherContext, true},
	} {
		got := s.prove(t, 1, s.claim(t, row.kind, offer, row.claimed))
		want := map[bool]ProofOutcome{true: Proved, false: WrongProof}[row.isTrue]
		if got.Holds != row.isTrue || got.Outcome != want || got.KeyVersion != 5 || (got.Reason == "") != row.isTrue {
			t.Errorf("row %d gives %+v", i, got)
		}
	}
	if got := s.prove(t, 0, s.claim(t, Confirm, offer, offer)); got.Holds || got.KeyVersion != 6 {
		t.Errorf("a proof for another version gives %+v", got)
	}
}

func TestAPlainlyFalseSignatureNeedsNoProof(t *testing.T) {
	s := newSigner(t)
	for _, kind := range []ClaimKind{Confirm, Disavow} {
		check := must(s.key.StartProof(1, Claim{kind, offer, append([]byte{2}, bytes.Repeat([]byte{0xff}, 32)...)}))(t)
		got, settled := check.ResultWithoutProof()
		if !settled || got.Outcome != PlainlyFalse || got.Holds != (kind == Disavow) || got.KeyVersion != 5 || check.VerifierCommitment() != nil {
			t.Errorf("the result is %+v", got)
		}
		_, err := check.Open(nil)
		expectError(t, err, "needs no proof")
	}
}

func TestAMalformedClaimGetsNoVerdict(t *testing.T) {
	s := newSigner(t)
	good := s.claim(t, Disavow, offer, offer)
	start := func(key *PublicKey, versionIndex int, claim Claim) error {
		_, err := key.StartProof(versionIndex, claim)
		return err
	}
	for _, signature := range [][]byte{nil, good.Signature[:32], slices.Concat(good.Signature, []byte("\n")), append([]byte{4}, good.Signature[1:]...)} {
		expectError(t, start(s.key, 1, Claim{Disavow, offer, signature}), "binary form")
	}
	expectError(t, start(s.key, 1, Claim{Message: offer, Signature: good.Signature}), "neither Confirm nor Disavow")
	expectError(t, start(s.key, 1, Claim{Disavow, Message{Context: make([]byte, 256)}, good.Signature}), "at most 255")
	expectError(t, start(s.key, 2, good), "index 2")
	expectError(t, start(s.key, -1, good), "index -1")
	expectError(t, start(twoVersions(t), 0, good), "not undeniable")
}

func TestACheckServesOnceAndInOrder(t *testing.T) {
	s := newSigner(t)
	start := func() *ProofCheck { return must(s.key.StartProof(1, s.claim(t, Confirm, offer, offer)))(t) }
	expectEnded := func(check *ProofCheck) {
		t.Helper()
		_, err := check.Finish(nil)
		expectError(t, err, "has ended, and")
		_, err = check.Open(nil)
		expectError(t, err, "has ended, and")
		if _, settled := check.ResultWithoutProof(); settled {
			t.Error("a check that has ended gives a result without a proof")
		}
	}

	early := start()
	_, err := early.Finish(nil)
	expectError(t, err, "before Open")
	expectEnded(early)

	repeated := start()
	first := must(repeated.Open(nil))(t)
	_, err = repeated.Open(nil)
	expectError(t, err, "twice")
	expectEnded(repeated)

	finished := start()
	second := must(finished.Open(nil))(t)
	if result := must(finished.Finish(nil))(t); result.Holds || result.Outcome != WrongProof {
		t.Errorf("empty moves give %+v", result)
	}
	expectEnded(finished)
	expectEnded(new(ProofCheck))

	if bytes.Equal(first.Challenge, second.Challenge) || bytes.Equal(first.Nonce, second.Nonce) {
		t.Error("two checks share a challenge or a nonce")
	}
}

func TestOutcomesHaveNames(t *testing.T) {
	for outcome, want := range []string{"ProofOutcome(0)", "proved", "plainly_false", "declined", "wrong_proof"} {
		if got := ProofOutcome(outcome).String(); got != want {
			t.Errorf("the outcome %d is named %q, not %q", outcome, got, want)
		}
	}
}
