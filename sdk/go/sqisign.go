package isosign

import "example.org/isosign/internal/sqisign"

// newSQIsignScheme describes SQIsign alone, whose signatures have no header.
func newSQIsignScheme(name string, id byte, level sqisign.Level) *scheme {
	return &scheme{
		Algorithm: Algorithm{Name: name, Security: Experimental},
		keyForms:  []keyForm{headerForm(id, level.PublicKeySize())},
		load: func(_, bare []byte) (loadedKey, error) {
			public, err := level.ParsePublicKey(bare)
			return sqisignKey{public}, err
		},
	}
}

type sqisignKey struct{ public sqisign.PublicKey }

func (k sqisignKey) verify(message Message, signature []byte) error {
	return k.public.Verify(message.Bytes, signature)
}
