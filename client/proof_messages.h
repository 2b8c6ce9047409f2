// Translates between a ProofSession and the messages of Confirm and Disavow.
// Those two RPCs have message types of their own, with the same fields.

#ifndef ISOSIGN_CLIENT_PROOF_MESSAGES_H_
#define ISOSIGN_CLIENT_PROOF_MESSAGES_H_

#include <string>

#include "core/verify/proof_session.h"
#include "isosign/v1/signer_service.pb.h"

namespace isosign {

// Makes move 1, which asks about the version with this public key.
v1::ProofClaim ClaimMessage(const std::string& key_name, ByteView public_key,
                            const AlgorithmInfo& algorithm,
                            const Statement& statement, ByteView signature,
                            ByteView verifier_commitment);

// Reads move 2 or move 4.
template <class Reply>
SignerMove MoveOf(const Reply& reply) {
  using Kind = SignerMove::Kind;
  if (reply.has_commitment()) {
    return {Kind::kCommitment, ToBytes(reply.commitment().commitment())};
  }
  if (reply.has_response()) {
    return {Kind::kResponse, ToBytes(reply.response().response())};
  }
  return {reply.has_declined() ? Kind::kDeclined : Kind::kUnknown, {}};
}

// Makes `request` move 3.
template <class Request>
void SetOpening(const Opening& opening, Request& request) {
  request.mutable_opening()->set_challenge(ToString(opening.challenge));
  request.mutable_opening()->set_nonce(ToString(opening.nonce));
}

}  // namespace isosign

#endif  // ISOSIGN_CLIENT_PROOF_MESSAGES_H_
