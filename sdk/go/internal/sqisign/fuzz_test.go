package sqisign

import (
	"bytes"
	"testing"
)

func FuzzParsePublicKey(f *testing.F) {
	for _, l := range levels {
		f.Add(frozenRecord(f, l.name).key)
		f.Add(bytes.Repeat([]byte{0xff}, l.level.PublicKeySize()))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, l := range levels {
			if key, err := l.level.ParsePublicKey(data); (key == nil) == (err == nil) {
				t.Errorf("%s gives the key %v with the error %v", l.name, key, err)
			}
		}
	})
}

// A signature that decodes must have no other encoding of the same values.
func FuzzDecodeSignature(f *testing.F) {
	l := P324.(*level[element324])
	f.Add(frozenRecord(f, "p324").signature)
	f.Add(make([]byte, l.SignatureSize()))
	f.Fuzz(func(t *testing.T, data []byte) {
		sig, err := l.decodeSignature(data)
		if err != nil {
			return
		}
		encoded := l.withMatrix(append(l.encodeCoefficient(sig.auxiliary.a), make([]byte, 4*l.entrySize())...), sig.m)
		encoded = appendInteger(encoded, sig.challenge, l.challengeSize())
		if encoded = append(encoded, byte(sig.auxiliaryHint), byte(sig.challengeHint)); !bytes.Equal(encoded, data) {
			t.Errorf("the signature encodes again as %x", encoded)
		}
	})
}

// The toy level is fast enough for the fuzzer to reach every stage. Any verdict will do, but a panic will not.
func FuzzVerifyAtTheToyLevel(f *testing.F) {
	f.Add(fromHex(f, "20021b1072"), fromHex(f, "1a0c5f0611011b202db14c"))
	f.Add(fromHex(f, "6e047a12f3"), fromHex(f, "ce118a0b09301b146b0de4"))
	f.Fuzz(func(_ *testing.T, key, signature []byte) {
		_ = record{key: key, signature: signature}.verify(toyLevel)
	})
}
