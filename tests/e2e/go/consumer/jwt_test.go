package consumer

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"encoding/base64"
	"encoding/json"
	"errors"
	"math/big"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

var errUnknownKid = errors.New("the JWKS has no such kid")

// subjectOf checks a token as a relying party does, with golang-jwt and a JWKS alone.
func subjectOf(token string, jwks []byte, alg string) (string, error) {
	var set struct {
		Keys []struct{ Kid, Kty, X, Y string }
	}
	if err := json.Unmarshal(jwks, &set); err != nil {
		return "", err
	}
	decode := func(text string) []byte { return ok(base64.RawURLEncoding.DecodeString(text)) }
	parsed, err := jwt.Parse(token, func(token *jwt.Token) (any, error) {
		for _, key := range set.Keys {
			if key.Kid != token.Header["kid"] {
				continue
			}
			if key.Kty == "OKP" {
				return ed25519.PublicKey(decode(key.X)), nil
			}
			return &ecdsa.PublicKey{Curve: elliptic.P256(), X: new(big.Int).SetBytes(decode(key.X)), Y: new(big.Int).SetBytes(decode(key.Y))}, nil
		}
		return nil, errUnknownKid
	}, jwt.WithValidMethods([]string{alg}), jwt.WithExpirationRequired())
	if err != nil {
		return "", err
	}
	return parsed.Claims.GetSubject()
}

var claims = jwt.RegisteredClaims{Subject: "alice", ExpiresAt: jwt.NewNumericDate(time.Now().Add(24 * time.Hour))}

func TestGolangJWTAcceptsTokensAcrossARotation(t *testing.T) {
	c, ctx := connect(t), t.Context()
	for algorithm, alg := range map[string]string{"ecdsa-p256": "ES256", "ed25519": "EdDSA"} {
		key := newKey(t, c, algorithm)
		before, stale := ok(c.SignJWT(ctx, key.Name, claims)), publish(t, key, "jwks")
		cli(t, "key rotate "+key.Name)
		after, fresh := ok(c.SignJWT(ctx, key.Name, claims)), publish(t, key, "jwks")

		want(t, ok(subjectOf(before, stale, alg)), "alice")
		want(t, ok(subjectOf(before, fresh, alg)), "alice")
		want(t, ok(subjectOf(after, fresh, alg)), "alice")
		want(t, errors.Is(errorOf(subjectOf(after, stale, alg)), errUnknownKid), true)
	}
}

func TestEveryTokenIsValidWhileTheKeyRotates(t *testing.T) {
	c, ctx := connect(t), t.Context()
	key := newKey(t, c, "ecdsa-p256")
	tokens := make([]string, 400)
	var group sync.WaitGroup
	for worker := range 8 {
		group.Add(1)
		go func() {
			defer group.Done()
			for i := worker; i < len(tokens); i += 8 {
				if tokens[i] = ok(c.SignJWT(ctx, key.Name, claims)); i%40 == 0 {
					ok(c.RotateKey(ctx, key))
				}
			}
		}()
	}
	group.Wait()
	jwks := publish(t, key, "jwks")
	for _, token := range tokens {
		want(t, ok(subjectOf(token, jwks, "ES256")), "alice")
	}
}

func TestGolangJWTSignsEdDSAWithASigner(t *testing.T) {
	c := connect(t)
	signer := ok(c.Signer(t.Context(), newKey(t, c, "ed25519")))
	token := ok(jwt.NewWithClaims(jwt.SigningMethodEdDSA, claims).SignedString(signer))
	want(t, ok(jwt.Parse(token, func(*jwt.Token) (any, error) { return signer.Public(), nil })).Valid, true)
}
