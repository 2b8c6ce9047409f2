package sqisign

import (
	"bytes"
	"encoding/hex"
	"encoding/pem"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const repository = "../../../.."

var levels = []struct {
	name    string
	level   Level
	records int // The number of official records.
}{{"p324", P324, 12}, {"p500", P500, 4}, {"p664", P664, 4}}

// record is a public key with a message and its signature.
type record struct{ key, message, signature []byte }

func (r record) verify(level Level) error {
	key, err := level.ParsePublicKey(r.key)
	if err != nil {
		return err
	}
	return key.Verify(r.message, r.signature)
}

func readFile(t testing.TB, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func fromHex(t testing.TB, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(text)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// readVectors returns a file of public vectors, or skips the test if their folder is not named.
func readVectors(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("ISOSIGN_VECTORS")
	if folder == "" {
		t.Skip("ISOSIGN_VECTORS does not name the folder of public test vectors")
	}
	return string(readFile(t, folder, "sqisign", name))
}

func officialRecords(t testing.TB, name string) (records []record) {
	var r record
	for line := range strings.Lines(readVectors(t, name+".rsp")) {
		switch label, value, _ := strings.Cut(strings.TrimSpace(line), " = "); label {
		case "msg":
			r.message = fromHex(t, value)
		case "pk":
			r.key = fromHex(t, value)
		case "sm":
			signed := fromHex(t, value)
			r.signature = signed[:len(signed)-len(r.message)]
			records = append(records, r)
		}
	}
	return records
}

// frozenRecord returns the signature that a release made at this level.
func frozenRecord(t testing.TB, name string) record {
	folder := repository + "/tests/released/0.1-sqisign"
	block, _ := pem.Decode(readFile(t, folder, "keys", "sqisign-"+name+".pem"))
	return record{block.Bytes[2:], readFile(t, folder, "message"), readFile(t, folder, "keys", "sqisign-"+name+".sig")}
}

func powerOfTwo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

// reduce returns x modulo 2^n.
func reduce(x *big.Int, n int) *big.Int { return new(big.Int).Mod(x, powerOfTwo(n)) }

// overwrite returns a copy of data with other bytes at an offset.
func overwrite(data []byte, offset int, replacement ...byte) []byte {
	data = bytes.Clone(data)
	copy(data[offset:], replacement)
	return data
}

func flipBit(data []byte, bit int) []byte { return overwrite(data, bit/8, data[bit/8]^1<<(bit%8)) }

// withMatrix returns a copy of a signature with another matrix.
func (l *level[E]) withMatrix(signature []byte, m matrix) []byte {
	var entries []byte
	for i := range 4 {
		entries = appendInteger(entries, m[i/2][i%2], l.entrySize())
	}
	return overwrite(signature, l.curveSize(), entries...)
}
