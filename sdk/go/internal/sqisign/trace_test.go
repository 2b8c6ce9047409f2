package sqisign

import (
	"math/big"
	"strings"
	"testing"
)

func TestTheIntermediateValuesMatchTheTrace(t *testing.T) {
	section, _, _ := strings.Cut(readVectors(t, "trace-p324.txt"), "[KeyGen]")
	trace := map[string]*big.Int{}
	for line := range strings.Lines(section) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), " = 0x"); ok {
			trace[name], _ = new(big.Int).SetString(value, 16)
		}
	}
	l := P324.(*level[element324])
	checkInteger := func(name string, got *big.Int) {
		if want := trace[name]; want == nil || got.Cmp(want) != 0 {
			t.Errorf("%s is %x, and the trace has %x", name, got, want)
		}
		delete(trace, name)
	}
	checkElement := func(name string, x element324) {
		re, im := x.integers()
		checkInteger(name+".re", re)
		checkInteger(name+".im", im)
	}
	checkPoint := func(name string, p point[element324]) { checkElement(name, p.x.mul(l.invert(p.z))) }
	checkBasis := func(name string, b basis[element324]) {
		checkPoint(name+".xP", b.p)
		checkPoint(name+".xQ", b.q)
		checkPoint(name+".xPmQ", b.pMinusQ)
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}

	r := officialRecords(t, "p324")[0]
	parsed, err := l.ParsePublicKey(r.key)
	must(err)
	key := parsed.(*publicKey[element324])
	checkElement("pk.A", key.curve.a)
	checkInteger("pk.hint", big.NewInt(int64(r.key[l.curveSize()])))
	checkBasis("pk.basis", key.basis)

	sig, err := l.decodeSignature(r.signature)
	must(err)
	checkElement("aux.A", sig.auxiliary.a)
	for i, name := range []string{"M[0][0]", "M[0][1]", "M[1][0]", "M[1][1]"} {
		checkInteger(name, sig.m[i/2][i%2])
	}
	checkInteger("challenge", sig.challenge)
	checkInteger("aux.hint", big.NewInt(int64(sig.auxiliaryHint)))
	checkInteger("chl.hint", big.NewInt(int64(sig.challengeHint)))
	checkBasis("aux.basis", sig.auxiliary.hintedBasis(sig.auxiliaryHint, l.e+2))

	kernel := key.curve.addMultiple(key.basis, sig.challenge)
	checkPoint("kernel.xK", kernel)
	checkPoint("kernel.x4K", key.curve.doubleTimes(kernel, 2))
	challengeCurve, err := key.curve.challengeCurve(kernel, l.lambda)
	must(err)
	checkElement("chl.A", challengeCurve.a)

	b := challengeCurve.hintedBasis(sig.challengeHint, l.e+2)
	checkBasis("chl.basis", b)
	p1, q1, err := challengeCurve.applyMatrix(sig.m, b)
	must(err)
	rowDifference := func(row [2]*big.Int) *big.Int { return reduce(new(big.Int).Sub(row[0], row[1]), l.e+2) }
	checkBasis("chl.moved", basis[element324]{p1, q1, challengeCurve.combine(b, rowDifference(sig.m[0]), rowDifference(sig.m[1]))})

	commitment, err := key.commitment(sig)
	must(err)
	checkElement("com.A", commitment)

	for name := range trace {
		t.Errorf("the trace's %s was not checked", name)
	}
}
