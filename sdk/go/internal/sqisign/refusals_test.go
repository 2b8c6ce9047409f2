package sqisign

import (
	"bytes"
	"errors"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

// Each test here expects the reason of one check, so it fails if that check is
// removed, even where a later check would refuse the input too. No input is
// known to reach errChallengeSingular or errGluingNotIsotropic, since the
// checks of order before them seem to imply them. The gluing's five zeros have
// only been seen all together, so they share one test.

func expect(t *testing.T, name string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s gives %v, not %v", name, got, want)
	}
}

func TestDecodingRefusals(t *testing.T) {
	t.Run("p324", func(t *testing.T) { testDecoding(t, P324.(*level[element324]), frozenRecord(t, "p324")) })
	t.Run("p500", func(t *testing.T) { testDecoding(t, P500.(*level[element500]), frozenRecord(t, "p500")) })
	t.Run("p664", func(t *testing.T) { testDecoding(t, P664.(*level[element664]), frozenRecord(t, "p664")) })
}

func testDecoding[E element[E]](t *testing.T, l *level[E], r record) {
	p := appendInteger(nil, l.p, l.coordinateSize())
	withCoefficient := func(a int) func([]byte) []byte {
		return func(data []byte) []byte { return overwrite(data, 0, l.encodeCoefficient(newElement[E](a, 0))...) }
	}
	// A key and a signature both start with a curve and end with a hint.
	for _, row := range []struct {
		name   string
		change func([]byte) []byte
		want   error
	}{
		{"no bytes", func([]byte) []byte { return nil }, errLength},
		{"a byte too few", func(data []byte) []byte { return data[:len(data)-1] }, errLength},
		{"a byte too many", func(data []byte) []byte { return append(bytes.Clone(data), 2) }, errLength},
		{"a real part of p", func(data []byte) []byte { return overwrite(data, 0, p...) }, errCoordinate},
		{"an imaginary part of p", func(data []byte) []byte { return overwrite(data, len(p), p...) }, errCoordinate},
		{"A = 0", withCoefficient(0), errCoefficient},
		{"A = 2", withCoefficient(2), errCoefficient},
		{"A = -2", withCoefficient(-2), errCoefficient},
		{"the hint 0", func(data []byte) []byte { return overwrite(data, len(data)-1, 0) }, errHint},
		{"the hint 1", func(data []byte) []byte { return overwrite(data, len(data)-1, 1) }, errHint},
	} {
		_, err := l.ParsePublicKey(row.change(r.key))
		expect(t, "a key with "+row.name, err, row.want)
		_, err = l.decodeSignature(row.change(r.signature))
		expect(t, "a signature with "+row.name, err, row.want)
	}

	_, err := l.decodeSignature(overwrite(r.signature, len(r.signature)-2, 1))
	expect(t, "an auxiliary hint of 1", err, errHint)

	n := l.e + 2
	zero, one, half := new(big.Int), big.NewInt(1), powerOfTwo(n-1)
	aboveHalf, belowHalf := new(big.Int).Add(half, one), new(big.Int).Sub(half, one)
	for _, row := range []struct {
		m    matrix
		want error
	}{
		{matrix{{aboveHalf, one}, {one, one}}, errMatrixSign},
		{matrix{{zero, aboveHalf}, {one, one}}, errMatrixSign},
		{matrix{{half, zero}, {aboveHalf, one}}, errMatrixSign},
		{matrix{{half, zero}, {half, aboveHalf}}, errMatrixSign},
		{matrix{{half, zero}, {belowHalf, aboveHalf}}, nil},
		{matrix{{half, zero}, {zero, half}}, nil},
	} {
		_, err := l.decodeSignature(l.withMatrix(r.signature, row.m))
		expect(t, "a matrix near the edge of being normal", err, row.want)
	}
	if n%8 != 0 { // At level III, an entry's bytes have no spare bit.
		for i := range 4 {
			m := matrix{{one, one}, {one, one}}
			m[i/2][i%2] = powerOfTwo(n)
			_, err := l.decodeSignature(l.withMatrix(r.signature, m))
			expect(t, "an entry of 2^(e+2)", err, errMatrixEntry)
		}
	}
}

func TestTheToyRefusalsThatTheServerShares(t *testing.T) {
	reasons := map[string]error{
		"matrix-column":         errMatrixColumn,
		"matrix-basis":          errMatrixBasis,
		"matrix-result":         errMatrixResult,
		"gluing-order":          errGluingOrder,
		"gluing-dependent":      errGluingDependent,
		"gluing-degenerate":     errGluingDegenerate,
		"step-degenerate":       errChainDegenerate,
		"step-not-isotropic":    errChainNotIsotropic,
		"splitting-not-product": errSplittingNotProduct,
		"splitting-singular":    errSplittingSingular,
	}
	for line := range strings.Lines(string(readFile(t, repository, "tests/sqisign/toy_refusals.txt"))) {
		if fields := strings.Fields(line); len(fields) == 3 && fields[0] != "#" {
			r := record{key: fromHex(t, fields[1]), signature: fromHex(t, fields[2])}
			expect(t, fields[0], r.verify(toyLevel), reasons[fields[0]])
		}
	}
}

// These inputs were found by trying random ones.
func TestOtherToyRefusals(t *testing.T) {
	for _, row := range []struct {
		name, key, signature string
		want                 error
	}{
		{"a key whose P is the identity", "a101000012", "", errKeyBasis},
		{"a key whose Q has Z = 0", "a100000014", "", errKeyBasis},
		{"a key whose P - Q is the identity", "8b00000012", "", errKeyBasis},
		{"a key whose P - Q is (0, 0)", "5702000016", "", errKeyBasis},
		{"a kernel of another order", "0000811295", "0f08b911101027169ea654", errChallengeOrder},
		{"a kernel above (0, 0)", "6e047a12f3", "ce118a0b09301b146b0de4", errChallengeAboveOrigin},
		{"a zero in H(S(O))", "20021b1072", "1a0c5f0611011b202db14c", errChainDegenerate},
		{"a zero in an isogeny", "1b05ef02c1", "9002cf050f26203dcd82bc", errChainDegenerate},
	} {
		expect(t, row.name, record{key: fromHex(t, row.key), signature: fromHex(t, row.signature)}.verify(toyLevel), row.want)
	}
}

// toyCurve returns a supersingular curve with a basis of its 2^6-torsion, which is what the toy chain needs.
func toyCurve(t *testing.T) (*curve[toyElement], basis[toyElement]) {
	c, _, err := toyLevel.decodePublicKey(fromHex(t, "20021b1072"))
	if err != nil {
		t.Fatal(err)
	}
	return c, c.hintedBasis(0x72, toyLevel.e+2)
}

func TestEachRefusalOfTheMatrix(t *testing.T) {
	c, good := toyCurve(t)
	apply := func(m00, m01, m10, m11 int64, b basis[toyElement]) error {
		_, _, err := c.applyMatrix(matrix{{big.NewInt(m00), big.NewInt(m01)}, {big.NewInt(m10), big.NewInt(m11)}}, b)
		return err
	}
	expect(t, "the identity matrix", apply(1, 0, 0, 1, good), nil)
	expect(t, "a first column of zeros", apply(0, 1, 0, 1, good), errMatrixColumn)
	expect(t, "a second column of zeros", apply(1, 0, 1, 0, good), errMatrixColumn)
	// In a hinted basis, Q lies above (0, 0).
	expect(t, "P₁ = (0, 0)", apply(0, 1, 32, 0, good), errMatrixResult)
	expect(t, "Q₁ = (0, 0)", apply(1, 0, 0, 32, good), errMatrixResult)
	expect(t, "P₁ at infinity", apply(64, 0, 0, 1, good), errMatrixResult)

	p, q := good.p, good.q
	inverseOfP := point[toyElement]{p.z, p.x} // With this as Q, P + Q has X = 0.
	for _, bad := range []point[toyElement]{c.identity(), {z: c.one}} {
		for _, b := range []basis[toyElement]{{bad, q, p}, {p, bad, q}, {p, q, bad}, {p, p, q}, {p, inverseOfP, q}} {
			expect(t, "a basis with X = 0 or Z = 0", apply(1, 0, 0, 1, b), errMatrixBasis)
		}
	}
}

func TestEachRefusalOfTheGluingsKernel(t *testing.T) {
	c, b := toyCurve(t)
	s := product[toyElement]{c, c}
	p, q := c.doubleTimes(b.p, toyLevel.e+1), c.doubleTimes(b.q, toyLevel.e+1)
	check := func(points [4]point[toyElement]) error {
		return s.checkKernel(pair[toyElement](points[:2]), pair[toyElement](points[2:]))
	}
	expect(t, "a basis", check([4]point[toyElement]{p, p, q, q}), nil)
	expect(t, "dependent points on the first curve", check([4]point[toyElement]{p, p, p, q}), errGluingDependent)
	expect(t, "dependent points on the second curve", check([4]point[toyElement]{p, q, q, q}), errGluingDependent)
	for i := range 4 {
		for _, bad := range []point[toyElement]{c.identity(), {}, c.doubleTimes(b.p, toyLevel.e)} {
			points := [4]point[toyElement]{p, p, q, q}
			points[i] = bad
			expect(t, "a point whose order is not 2", check(points), errGluingOrder)
		}
	}
}

func TestEachZeroOfAnIsogeny(t *testing.T) {
	one := toyLevel.one
	for i, refused := range []bool{true, true, false, false, true, true, true, true} {
		v := [8]toyElement{one, one, one, one, one, one, one, one}
		v[i] = toyElement{}
		isogeny := thetaIsogeny[toyElement]{theta[toyElement]{v[0], v[1], v[2], v[3]}, theta[toyElement]{v[4], v[5], v[6], v[7]}}
		if isogeny.isDegenerate() != refused {
			t.Errorf("a zero in coordinate %d of K%d gives the wrong verdict", i%4, 1+i/4)
		}
	}
	// In a chain of length 3, no test of H(S(O)) can stand in for this one.
	_, err := lastNullPoint([]multiple[generators[toyElement]]{{exponent: 0}, {exponent: 1}}, 3)
	expect(t, "a zero in the isogeny before the last", err, errChainDegenerate)
}

func TestEachRefusalOfTheSplitting(t *testing.T) {
	for _, row := range []struct {
		a, b, c, d int
		want       error
	}{
		{1, 2, 3, 6, nil},
		{0, 2, 3, 6, errSplittingSingular},
		{1, 0, 3, 6, errSplittingSingular},
		{1, 2, 0, 6, errSplittingSingular},
		{1, 2, 3, 0, errSplittingSingular},
		{1, 2, 3, 7, errSplittingNotProduct},
		{1, -1, 3, -3, errSplittingSingular},
		{1, 2, -1, -2, errSplittingSingular},
	} {
		null := theta[toyElement]{newToy(row.a+row.d, 0), newToy(row.b+row.c, 0), newToy(row.a-row.d, 0), newToy(row.b-row.c, 0)}
		if _, err := toyLevel.split(null); err != row.want {
			t.Errorf("(a, b, c, d) = (%d, %d, %d, %d) gives %v, not %v", row.a, row.b, row.c, row.d, err, row.want)
		}
	}
}

// Zeros and other special values are common in the toy field, so this reaches far more corners than a real level does.
func TestRandomToySignaturesGetAVerdict(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	key, err := toyLevel.ParsePublicKey(fromHex(t, "20021b1072"))
	if err != nil {
		t.Fatal(err)
	}
	signature := fromHex(t, "1a0c5f0611011b202db14c")
	for range 10000 {
		for i := toyLevel.curveSize(); i < len(signature); i++ {
			signature[i] = byte(random.IntN(64))
		}
		if err := key.Verify(nil, signature); errors.Is(err, errChallengeSingular) || errors.Is(err, errGluingNotIsotropic) {
			t.Errorf("%x gives %v, which was thought to be out of reach", signature, err)
		}
	}
}
