package client

import (
	"context"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.org/isosign"
)

// Confirm asks the signer to prove that an undeniable signature is its own, and
// checks the proof in this process. Any one version of trustedKey suffices.
//
// A nil error does not mean that the signature is confirmed: the result's Holds
// says that. An error means that there is no result, as when the signer stalls,
// hangs up or lacks a version. A call that fails starts again with a new
// challenge, and a wrong proof is never retried. If ctx has no deadline,
// Options.Timeout applies to each version.
//
// Get trustedKey ahead of time, by a route that you trust: a signer that supplies
// the key with the proof can disavow anything.
func (c *Client) Confirm(ctx context.Context, keyName string, trustedKey *isosign.PublicKey, message isosign.Message, signature []byte) (isosign.ProofResult, error) {
	return c.prove(ctx, keyName, trustedKey, isosign.Claim{Kind: isosign.Confirm, Message: message, Signature: signature})
}

// Disavow is like [Client.Confirm], for the claim that the signature is not the
// signer's. That holds only if it holds for every version of trustedKey.
//
// A result that stands for several versions has 0 as its KeyVersion.
func (c *Client) Disavow(ctx context.Context, keyName string, trustedKey *isosign.PublicKey, message isosign.Message, signature []byte) (isosign.ProofResult, error) {
	return c.prove(ctx, keyName, trustedKey, isosign.Claim{Kind: isosign.Disavow, Message: message, Signature: signature})
}

func (c *Client) prove(ctx context.Context, keyName string, key *isosign.PublicKey, claim isosign.Claim) (isosign.ProofResult, error) {
	if key == nil || len(key.Versions()) == 0 {
		return isosign.ProofResult{}, newError(codes.InvalidArgument, "a proof needs a trusted public key")
	}
	// One version decides a confirmation if it holds, and a disavowal if it does
	// not, whatever became of the others.
	deciding := claim.Kind == isosign.Confirm
	var results []isosign.ProofResult
	var failure error
	for index, version := range key.Versions() {
		result, err := c.proveVersion(ctx, versionProof{keyName, key, index, version, claim})
		if endsEveryVersion(err) {
			failure = err
			break
		}
		switch {
		case err == nil && result.Holds == deciding:
			return result, nil
		case err == nil:
			results = append(results, result)
		case failure == nil:
			failure = err
		}
	}
	// A signer that was caught must not hide among versions that declined or failed.
	if i := slices.IndexFunc(results, func(r isosign.ProofResult) bool { return r.Outcome == isosign.WrongProof }); i >= 0 {
		return results[i], nil
	}
	if failure != nil {
		return isosign.ProofResult{}, failure
	}
	if len(results) > 1 {
		results[0].KeyVersion = 0
	}
	return results[0], nil
}

// proveVersion retries failed calls. A wrong proof is a result and not an error,
// so it is never retried.
func (c *Client) proveVersion(ctx context.Context, proof versionProof) (result isosign.ProofResult, err error) {
	ctx, cancel := c.withDeadline(ctx)
	defer cancel()
	err = c.newRetries().run(ctx, func() (err error) {
		result, err = c.attemptProof(ctx, proof)
		return err
	})
	result.KeyVersion = proof.version.Number
	return result, err
}

// endsEveryVersion reports whether the next version would only repeat an error,
// after the same wait.
func endsEveryVersion(err error) bool {
	kind, _ := failureOf(err)
	code := status.Code(err)
	return kind != permanent || code == codes.DeadlineExceeded || code == codes.Canceled || code == codes.Unavailable
}
