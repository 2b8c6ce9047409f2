package sqisign

import "testing"

func BenchmarkVerify(b *testing.B) {
	for _, l := range levels {
		b.Run(l.name, func(b *testing.B) {
			r := frozenRecord(b, l.name)
			key, err := l.level.ParsePublicKey(r.key)
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if err := key.Verify(r.message, r.signature); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkParsePublicKey(b *testing.B) {
	for _, l := range levels {
		b.Run(l.name, func(b *testing.B) {
			r := frozenRecord(b, l.name)
			for b.Loop() {
				if _, err := l.level.ParsePublicKey(r.key); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
