package chaum

import (
	"bytes"
	"crypto/sha512"
	"encoding/hex"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/cloudflare/circl/group"
)

// example is the worked example of the manual, by the names of its lines.
type example map[string][]byte

func readExample(t *testing.T) example {
	page, err := os.ReadFile("../../../../docs/specifications/undeniable.md")
	if err != nil {
		t.Fatal(err)
	}
	values := example{}
	for _, line := range regexp.MustCompile(`(?m)^(\w[\w ]*?) += ((?:[0-9a-f]{2})+)$`).FindAllSubmatch(page, -1) {
		values[string(line[1])], _ = hex.DecodeString(string(line[2]))
	}
	return values
}

func (e example) join(names ...string) (joined []byte) {
	for _, name := range names {
		joined = append(joined, e[name]...)
	}
	return joined
}

func (e example) challenge() Challenge {
	return Challenge{[scalarSize]byte(e["challenge"]), [nonceSize]byte(e["nonce"])}
}

func (e example) statement(t *testing.T, kind Kind, message string) *Statement {
	key, err := ParsePublicKey(e["public key"])
	if err != nil {
		t.Fatal(err)
	}
	digest := sha512.Sum512([]byte(message))
	statement, err := key.NewStatement(kind, digest[:], []byte("context"), e["signature"])
	if err != nil {
		t.Fatal(err)
	}
	return statement
}

func encode(points ...group.Element) (data []byte) {
	for _, point := range points {
		encoded, _ := point.MarshalBinaryCompress()
		data = append(data, encoded...)
	}
	return data
}

func TestHashesOfTheExample(t *testing.T) {
	e := readExample(t)
	for name, got := range map[string][]byte{
		"M":                  encode(e.statement(t, Confirm, "message").m),
		"confirm commitment": e.statement(t, Confirm, "message").Commit(e.challenge()),
		"disavow commitment": e.statement(t, Disavow, "massage").Commit(e.challenge()),
	} {
		if !bytes.Equal(got, e[name]) {
			t.Errorf("%s = %x, and the manual has %x", name, got, e[name])
		}
	}
}

func TestProofsOfTheExamplePassOnlyAsTheyAre(t *testing.T) {
	e := readExample(t)
	for _, proof := range []struct {
		kind           Kind
		message, other string
		move2, move4   []byte
	}{
		{Confirm, "message", "massage", e.join("confirm A", "confirm B"), e.join("confirm z")},
		{Disavow, "massage", "message", e.join("disavow C", "disavow A", "disavow B"), e.join("disavow z1", "disavow z2")},
	} {
		st, c := e.statement(t, proof.kind, proof.message), e.challenge()
		if err := st.Check(proof.move2, c, proof.move4); err != nil {
			t.Fatalf("the proof for %q fails: %v", proof.message, err)
		}
		if e.statement(t, proof.kind, proof.other).Check(proof.move2, c, proof.move4) == nil {
			t.Errorf("the proof for %q passes for %q", proof.message, proof.other)
		}
		for _, move := range [][]byte{proof.move2, proof.move4} {
			for i := range move {
				move[i] ^= 1
				if st.Check(proof.move2, c, proof.move4) == nil {
					t.Errorf("the proof for %q passes with byte %d altered", proof.message, i)
				}
				move[i] ^= 1
			}
		}
		if st.Check(append(proof.move2, 0), c, proof.move4) == nil || st.Check(proof.move2, c, append(proof.move4, 0)) == nil {
			t.Errorf("the proof for %q passes with padding", proof.message)
		}
		if st.Check(proof.move2, c, make([]byte, len(proof.move4))) == nil {
			t.Errorf("the proof for %q passes with a response of zeros", proof.message)
		}
	}
}

// With C the identity, A = G − Y, B = M − S and z1 = z2 = 1 would disavow any signature.
func TestTheIdentityDisavowsNothing(t *testing.T) {
	e := readExample(t)
	st := e.statement(t, Disavow, "message")
	minus := func(p, q group.Element) group.Element { return add(p, curve.NewElement().Neg(q)) }
	rest := encode(minus(curve.Generator(), st.key.y), minus(st.m, st.s))
	response := make([]byte, 2*scalarSize)
	response[scalarSize-1], response[2*scalarSize-1] = 1, 1
	for _, identity := range [][]byte{{0}, make([]byte, PointSize)} {
		if st.Check(slices.Concat(identity, rest), e.challenge(), response) == nil {
			t.Errorf("C = %x disavows a true signature", identity)
		}
	}
}

func TestAScalarIsBelowTheOrder(t *testing.T) {
	if _, ok := decodeScalars(order.Bytes(), 1); ok {
		t.Error("the order decodes as a scalar")
	}
}
