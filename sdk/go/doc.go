// Package isosign verifies the signatures of an isosign service, and checks its
// Confirm and Disavow proofs. It needs no server, no gRPC and no cgo.
//
// Read a key once with [ParsePublicKey], and call [PublicKey.Verify] for each
// signature. The algorithms are ed25519, ecdsa-p256, ml-dsa-65, sqisign-p324,
// sqisign-p500, sqisign-p664, sqisign-p324-ed25519 and chaum-p256. The last is
// undeniable: its signatures are checked with [PublicKey.StartProof].
//
// The pages in docs/specifications define every byte that this package reads.
package isosign
