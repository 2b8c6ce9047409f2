package sqisign

import (
	"errors"
	"flag"
	"math/big"
	"math/rand/v2"
	"testing"
)

var everyBit = flag.Bool("every-bit", false, "change every bit of a key and a signature, and not just a sample")

func TestEveryOfficialRecordVerifies(t *testing.T) {
	for _, l := range levels {
		records := officialRecords(t, l.name)
		if len(records) != l.records {
			t.Errorf("%s has %d records, not %d", l.name, len(records), l.records)
		}
		for i, r := range records {
			if err := r.verify(l.level); err != nil {
				t.Errorf("record %d of %s is refused: %v", i, l.name, err)
			}
		}
	}
}

func TestASignatureFitsOnlyItsMessage(t *testing.T) {
	for _, l := range levels {
		r := frozenRecord(t, l.name)
		if err := r.verify(l.level); err != nil {
			t.Errorf("the frozen signature of %s is refused: %v", l.name, err)
		}
		r.message = flipBit(r.message, 0)
		if err := r.verify(l.level); !errors.Is(err, errHash) {
			t.Errorf("another message at %s gives %v", l.name, err)
		}
	}
}

// equivalentEncodings returns the forms of a signature that the manual's
// "Equivalent encodings" gives: the normal one of ±(M·diag(σκ, 1) + 2^(e+1)·B).
func equivalentEncodings[E element[E]](t *testing.T, l *level[E], signature []byte) map[string]bool {
	sig, err := l.decodeSignature(signature)
	if err != nil {
		t.Fatal(err)
	}
	forms := map[string]bool{}
	for choice := range 128 {
		bit := func(n int) int64 { return int64(choice >> n & 1) }
		sign, sigma := big.NewInt(1-2*bit(4)), big.NewInt(1-2*bit(5))
		kappa := new(big.Int).SetBit(big.NewInt(1), l.e, uint(bit(6)))
		var m matrix
		for i := range 4 {
			entry := new(big.Int).Set(sig.m[i/2][i%2])
			if i%2 == 0 {
				entry.Mul(entry, sigma).Mul(entry, kappa)
			}
			entry.Add(entry, new(big.Int).Lsh(big.NewInt(bit(i)), uint(l.e+1)))
			m[i/2][i%2] = reduce(entry.Mul(entry, sign), l.e+2)
		}
		if m.check(l.e+2) == nil {
			forms[string(l.withMatrix(signature, m))] = true
		}
	}
	return forms
}

func TestTheEquivalentEncodingsAreValid(t *testing.T) {
	r := frozenRecord(t, "p324")
	forms := equivalentEncodings(t, P324.(*level[element324]), r.signature)
	if len(forms) != 64 {
		t.Errorf("there are %d forms, and the manual counts 64", len(forms))
	}
	for form := range forms {
		if err := (record{r.key, r.message, []byte(form)}).verify(P324); err != nil {
			t.Errorf("the form %x is refused: %v", form, err)
		}
	}
}

// The sample has a bit of each byte, and all the bits of the hints and of the top byte of each entry of M.
func TestAChangedBitIsRefusedUnlessItGivesAnEquivalentEncoding(t *testing.T) {
	l, r := P324.(*level[element324]), frozenRecord(t, "p324")
	random := rand.New(rand.NewPCG(2, 2))
	sample := func(size int, wholeBytes ...int) (bits []int) {
		whole := map[int]bool{}
		for _, index := range wholeBytes {
			whole[index] = true
		}
		for index := range size {
			chosen := random.IntN(8)
			for bit := range 8 {
				if *everyBit || whole[index] || bit == chosen {
					bits = append(bits, 8*index+bit)
				}
			}
		}
		return bits
	}

	for _, bit := range sample(len(r.key), len(r.key)-1) {
		if (record{flipBit(r.key, bit), r.message, r.signature}).verify(l) == nil {
			t.Errorf("the signature is valid with bit %d of the key changed", bit)
		}
	}

	forms, accepted := equivalentEncodings(t, l, r.signature), 0
	top := func(entry int) int { return l.curveSize() + (entry+1)*l.entrySize() - 1 }
	for _, bit := range sample(len(r.signature), top(0), top(1), top(2), top(3), len(r.signature)-2, len(r.signature)-1) {
		changed := flipBit(r.signature, bit)
		err := record{r.key, r.message, changed}.verify(l)
		if (err == nil) != forms[string(changed)] {
			t.Errorf("changing bit %d of the signature gives %v", bit, err)
		}
		if err == nil {
			accepted++
		}
	}
	if accepted != 3 && accepted != 4 {
		t.Errorf("%d changes of one bit are valid, and the manual counts three or four", accepted)
	}
}
