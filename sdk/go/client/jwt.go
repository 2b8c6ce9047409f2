package client

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"

	"google.golang.org/grpc/codes"

	"example.org/isosign"
)

// jwtAlgorithms has the algorithms that sign tokens: the name that JOSE gives
// each, and the format of its signatures there.
var jwtAlgorithms = map[string]struct {
	name   string
	format isosign.SignatureFormat
}{
	"ed25519":    {"EdDSA", isosign.FormatDefault},
	"ecdsa-p256": {"ES256", isosign.FormatP1363},
}

// jwtHeader is the header of the tokens that one version of a key signs.
type jwtHeader struct {
	version uint32
	encoded string
	format  isosign.SignatureFormat
}

// SignJWT returns a JSON Web Token that the key's current version signed. claims
// is anything that encoding/json writes as an object, such as a map or the claims
// of golang-jwt. Nothing is added to them, so set "exp" yourself.
//
// The header's alg is ES256 for a key of ecdsa-p256, and EdDSA for one of
// ed25519. Its kid is the RFC 7638 thumbprint of the version that signed, as in
// the key's JWKS. A token takes one RPC, except the first and the first after a
// rotation.
func (c *Client) SignJWT(ctx context.Context, keyName string, claims any) (string, error) {
	payload, err := json.Marshal(claims)
	if err != nil {
		return "", wrapError(codes.InvalidArgument, err)
	}
	if !bytes.HasPrefix(payload, []byte("{")) {
		return "", newError(codes.InvalidArgument, "a token's claims must be a JSON object, and a %T is not one", claims)
	}
	ctx, cancel := c.withDeadline(ctx)
	defer cancel()

	key := KeyRef{Name: keyName}
	if cached, ok := c.jwtHeaders.Load(keyName); ok {
		// The current version signs, and the reply shows whether the header still
		// names it. If not, the key was rotated, and this token is dropped.
		header := cached.(jwtHeader)
		token, version, err := c.signToken(ctx, key, header, payload)
		if err != nil || version == header.version {
			return token, err
		}
		key.Version = version
	}
	header, err := c.fetchJWTHeader(ctx, key)
	if err != nil {
		return "", err
	}
	c.jwtHeaders.Store(keyName, header)
	// The version is pinned, so that another rotation cannot outdate the header.
	token, _, err := c.signToken(ctx, KeyRef{Name: keyName, Version: header.version}, header, payload)
	return token, err
}

func (c *Client) signToken(ctx context.Context, key KeyRef, header jwtHeader, payload []byte) (token string, version uint32, err error) {
	input := header.encoded + "." + base64.RawURLEncoding.EncodeToString(payload)
	signature, err := c.Sign(ctx, key, isosign.Message{Bytes: []byte(input), SignatureFormat: header.format})
	if err != nil {
		return "", 0, err
	}
	return input + "." + base64.RawURLEncoding.EncodeToString(signature.Bytes), signature.KeyVersion, nil
}

func (c *Client) fetchJWTHeader(ctx context.Context, key KeyRef) (jwtHeader, error) {
	version, name, err := c.oneVersion(ctx, key)
	if err != nil {
		return jwtHeader{}, err
	}
	algorithm, ok := jwtAlgorithms[name]
	if !ok {
		return jwtHeader{}, newError(codes.FailedPrecondition, "a JWT needs a key of ed25519 or ecdsa-p256, and %s is of %s", key.Name, name)
	}
	publicKey, err := isosign.NewPublicKey([]isosign.KeyVersion{version})
	if err != nil {
		return jwtHeader{}, localError(err)
	}
	jwks, err := publicKey.JWKs()
	if err != nil {
		return jwtHeader{}, localError(err)
	}
	// Neither value can hold a character that JSON would escape.
	header := `{"alg":"` + algorithm.name + `","kid":"` + jwks[0].Kid + `","typ":"JWT"}`
	return jwtHeader{version.Number, base64.RawURLEncoding.EncodeToString([]byte(header)), algorithm.format}, nil
}
