// Handles the signer's side of Confirm and Disavow.

#include "server/call/proving.h"
#include "server/handlers/handlers.h"
#include "server/handlers/messages.h"

namespace isosign::server {
namespace {

// Reads move 1 and computes move 2. The claim may hold 4 MiB, and is freed when
// this returns, before the server waits for the verifier.
Async<OpenProof> ReadClaimAndCommit(Call& call, ProofKind kind,
                                    ProofStream& stream) {
  const v1::ProofClaim request = co_await stream.ReadClaim();
  ISOSIGN_CO_ASSIGN_OR_RETURN(const Budget::Share memory,
                              call.Admit(request.ByteSizeLong()));
  ISOSIGN_CO_ASSIGN_OR_RETURN(
      const auto key, call.Authorize<Permission::kProve>(request.key_name()));
  const ClaimInput input{
      .kind = kind,
      .fingerprint = AsBytes(request.fingerprint()),
      .statement = StatementInputOf(request),
      .signature = AsBytes(request.signature()),
      .verifier_commitment = AsBytes(request.verifier_commitment())};
  co_return co_await key.Commit(input);
}

}  // namespace

Async<Done> Prove(Call& call, ProofKind kind, ProofStream& stream) {
  OpenProof proof = co_await ReadClaimAndCommit(call, kind, stream);
  // Only a true claim gets further than move 2, so counting a later failure
  // would record that the claim was true.
  call.CountOnce(absl::OkStatus());
  stream.SetKey(proof.algorithm(), proof.version());
  if (proof.declined()) co_return co_await stream.WriteDeclined();

  co_await stream.WriteCommitment(proof.commitment());
  const v1::ProofOpening opening = co_await stream.ReadOpening();
  ISOSIGN_CO_ASSIGN_OR_RETURN(const Budget::Share memory,
                              call.Admit(opening.ByteSizeLong()));
  const Bytes response = co_await proof.Respond(AsBytes(opening.challenge()),
                                                AsBytes(opening.nonce()));
  co_return co_await stream.WriteResponse(response);
}

}  // namespace isosign::server
