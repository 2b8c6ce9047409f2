package isosign

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
)

// JWK is a public key as a JSON Web Key (RFC 7517). Its binary members are in base64url.
type JWK struct {
	// Kty is "OKP" for ed25519, "EC" for ecdsa-p256 and "AKP" for ml-dsa-65.
	Kty string `json:"kty"`
	// Crv is "Ed25519" or "P-256". An ML-DSA key has none.
	Crv string `json:"crv,omitempty"`
	// X is an Ed25519 key, or the first coordinate of an ECDSA key.
	X string `json:"x,omitempty"`
	// Y is the second coordinate of an ECDSA key.
	Y string `json:"y,omitempty"`
	// Pub is an ML-DSA key, as in RFC 9964.
	Pub string `json:"pub,omitempty"`
	// Alg is "EdDSA", "ES256" or "ML-DSA-65".
	Alg string `json:"alg"`
	// Use is always "sig".
	Use string `json:"use"`
	// Kid is the key's SHA-256 thumbprint (RFC 7638).
	Kid string `json:"kid"`
}

// JWKs returns a JSON Web Key for each version, in order. Only the standard
// algorithms have registered identifiers, so any other gives an error.
func (k *PublicKey) JWKs() ([]JWK, error) {
	encode := base64.RawURLEncoding.EncodeToString
	jwks := make([]JWK, len(k.versions))
	for i, version := range k.versions {
		var jwk JWK
		switch key := version.key.(type) {
		case ed25519Key:
			jwk = JWK{Kty: "OKP", Crv: "Ed25519", Alg: "EdDSA", X: encode(key)}
			jwk.Kid = thumbprint(map[string]string{"crv": jwk.Crv, "kty": jwk.Kty, "x": jwk.X})
		case ecdsaKey:
			jwk = JWK{Kty: "EC", Crv: "P-256", Alg: "ES256",
				X: encode(key.public.X.FillBytes(make([]byte, p256Size))),
				Y: encode(key.public.Y.FillBytes(make([]byte, p256Size)))}
			jwk.Kid = thumbprint(map[string]string{"crv": jwk.Crv, "kty": jwk.Kty, "x": jwk.X, "y": jwk.Y})
		case mldsaKey:
			jwk = JWK{Kty: "AKP", Alg: "ML-DSA-65", Pub: encode(key.bare)}
			jwk.Kid = thumbprint(map[string]string{"alg": jwk.Alg, "kty": jwk.Kty, "pub": jwk.Pub})
		default:
			return nil, fmt.Errorf("isosign: %s has no registered JOSE identifier, so its keys have no JWK", k.scheme.Name)
		}
		jwk.Use = "sig"
		jwks[i] = jwk
	}
	return jwks, nil
}

// JWKSet returns the result of [PublicKey.JWKs] as a JWK Set, which is the JSON object {"keys": [...]}.
func (k *PublicKey) JWKSet() ([]byte, error) {
	jwks, err := k.JWKs()
	if err != nil {
		return nil, err
	}
	return json.Marshal(map[string][]JWK{"keys": jwks})
}

// thumbprint hashes a key's required members. RFC 7638 wants them sorted and
// with no white space, which is how encoding/json writes a map.
func thumbprint(members map[string]string) string {
	text, _ := json.Marshal(members) // A map of strings always has an encoding.
	digest := sha256.Sum256(text)
	return base64.RawURLEncoding.EncodeToString(digest[:])
}
