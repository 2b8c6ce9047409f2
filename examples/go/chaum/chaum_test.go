package chaum

import (
	"bytes"
	"crypto/sha512"
	"encoding/hex"
	"encoding/pem"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/cloudflare/circl/group"
)

// example is the worked example of the manual, by the names of its lines.
type example map[string][]byte

func readExample(t *testing.T) example {
	page, err := os.ReadFile("../../../docs/specifications/undeniable.md")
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

func (e example) claim(kind Kind, message string) Claim {
	return Claim{Kind: kind, PublicKey: e["public key"], Digest: sha512.Sum512([]byte(message)),
		Context: []byte("context"), Signature: e["signature"]}
}

func (e example) statement(t *testing.T, message string) (statement, group.Scalar) {
	y, err := decodePublicKey(e["public key"])
	s, signatureOK := decodePoints(e["signature"], 1)
	c, challengeOK := decodeScalars(e["challenge"], 1)
	if err != nil || !signatureOK || !challengeOK {
		t.Fatal("the example does not decode")
	}
	return statement{y: y, m: e.claim(Confirm, message).messagePoint(), s: s[0]}, c[0]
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
		"M":                  encode(e.claim(Confirm, "message").messagePoint()),
		"confirm commitment": e.claim(Confirm, "message").commit(e["challenge"], e["nonce"]),
		"disavow commitment": e.claim(Disavow, "massage").commit(e["challenge"], e["nonce"]),
	} {
		if !bytes.Equal(got, e[name]) {
			t.Errorf("%s = %x, and the manual has %x", name, got, e[name])
		}
	}
}

func TestProofsOfTheExamplePassOnlyAsTheyAre(t *testing.T) {
	e := readExample(t)
	for _, proof := range []struct {
		check          func(statement, []byte, group.Scalar, []byte) bool
		message, other string
		move2, move4   []byte
	}{
		{statement.confirmed, "message", "massage",
			e.join("confirm A", "confirm B"), e.join("confirm z")},
		{statement.disavowed, "massage", "message",
			e.join("disavow C", "disavow A", "disavow B"), e.join("disavow z1", "disavow z2")},
	} {
		st, c := e.statement(t, proof.message)
		if !proof.check(st, proof.move2, c, proof.move4) {
			t.Fatalf("the proof for %q fails", proof.message)
		}
		if other, _ := e.statement(t, proof.other); proof.check(other, proof.move2, c, proof.move4) {
			t.Errorf("the proof for %q passes for %q", proof.message, proof.other)
		}
		for _, move := range [][]byte{proof.move2, proof.move4} {
			for i := range move {
				move[i] ^= 1
				if proof.check(st, proof.move2, c, proof.move4) {
					t.Errorf("the proof for %q passes with byte %d altered", proof.message, i)
				}
				move[i] ^= 1
			}
		}
		if proof.check(st, append(proof.move2, 0), c, proof.move4) ||
			proof.check(st, proof.move2, c, append(proof.move4, 0)) {
			t.Errorf("the proof for %q passes with padding", proof.message)
		}
	}
}

// With C the identity, A = G − Y, B = M − S and z1 = z2 = 1 would disavow any signature.
func TestTheIdentityDisavowsNothing(t *testing.T) {
	st, c := readExample(t).statement(t, "message")
	minus := func(p, q group.Element) group.Element {
		return curve.NewElement().Add(p, curve.NewElement().Neg(q))
	}
	rest := encode(minus(curve.Generator(), st.y), minus(st.m, st.s))
	response := make([]byte, 2*scalarSize)
	response[scalarSize-1], response[2*scalarSize-1] = 1, 1
	for _, identity := range [][]byte{{0}, make([]byte, pointSize)} {
		if st.disavowed(append(identity, rest...), c, response) {
			t.Errorf("C = %x disavows a true signature", identity)
		}
	}
}

func TestAScalarIsBelowTheOrder(t *testing.T) {
	if _, ok := decodeScalars(order.Bytes(), 1); ok {
		t.Error("n decodes")
	}
}

func TestParsePEM(t *testing.T) {
	key := readExample(t)["public key"]
	block := string(pem.EncodeToMemory(&pem.Block{Type: "ISOSIGN PUBLIC KEY", Bytes: key}))
	saved := "\uFEFF" + strings.ReplaceAll(block+"\nVersion: 1\n"+block, "\n", " \r\n")
	if keys, err := ParsePEM([]byte(saved)); err != nil || len(keys) != 2 || !bytes.Equal(keys[1], key) {
		t.Errorf("a BOM and CRLF give %x, %v", keys, err)
	}
	for _, bad := range []string{
		"",
		strings.Replace(block, "AQ", "!!", 1) + block,
		strings.Replace(block, "AQ", "Ag", 1),
		block[1:] + block,
		block + block[:40],
	} {
		if _, err := ParsePEM([]byte(bad)); err == nil {
			t.Errorf("no error for %q", bad)
		}
	}
}
