#include "client/proof.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "client/client.h"
#include "client/retry.h"
#include "client/signature_form.h"
#include "core/base/random.h"
#include "core/base/status_macros.h"

namespace isosign {
namespace {

// What the signer sent.
struct Moves {
  // Set if there is no proof to check.
  std::optional<ProofOutcome> failure;
  std::string reason;
  Bytes commitment;
  Bytes response;
};

// Confirm and Disavow have message types of their own, with the same fields.
template <class Request, class Reply>
absl::StatusOr<Moves> Exchange(
    const Client& client, grpc::ClientContext& context,
    std::unique_ptr<grpc::ClientReaderWriter<Request, Reply>> stream,
    const v1::ProofClaim& claim, const Opening& opening) {
  Request request;
  Reply reply;
  const auto broke_protocol = [&](const char* how) {
    context.TryCancel();
    stream->Finish();
    return Moves{ProofOutcome::kWrongProof, how};
  };
  const auto ended_early = [&](const char* how) -> absl::StatusOr<Moves> {
    ISOSIGN_RETURN_IF_ERROR(client.Explain(stream->Finish(), &context));
    return Moves{ProofOutcome::kWrongProof, how};
  };

  // A write that fails makes the next read fail, and Finish says why.
  *request.mutable_claim() = claim;
  stream->Write(request);
  if (!stream->Read(&reply)) return ended_early("the signer sent nothing");

  Moves moves;
  if (reply.has_declined()) {
    moves.failure = ProofOutcome::kDeclined;
  } else if (!reply.has_commitment()) {
    return broke_protocol("the signer did not begin with a commitment");
  } else {
    moves.commitment = ToBytes(reply.commitment().commitment());
    request.mutable_opening()->set_challenge(ToString(opening.challenge));
    request.mutable_opening()->set_nonce(ToString(opening.nonce));
    stream->WriteLast(request, {});
    if (!stream->Read(&reply)) {
      return ended_early("the signer stopped after its commitment");
    }
    if (!reply.has_response()) {
      return broke_protocol("the signer did not respond to the challenge");
    }
    moves.response = ToBytes(reply.response().response());
  }
  if (stream->Read(&reply)) {
    return broke_protocol("the signer went on after its last move");
  }
  // The moves are all here, and no status adds to them or takes from them.
  stream->Finish();
  return moves;
}

// The proof for one version of the key.
class VersionProof {
 public:
  VersionProof(const TrustedKey& key, const TrustedKey::Version& version,
               const Claim& claim, const ProofOptions& options)
      : key_(key), version_(version), claim_(claim), options_(options) {}

  // A wrong proof is a result and not an error, so it is never retried.
  absl::StatusOr<ProofResult> Run(const Client& client,
                                  const std::string& key_name) const {
    return Retries(client.options(), options_.call)
        .Run([&](const CallOptions& call) {
          return Attempt(client, key_name, call);
        });
  }

 private:
  // Each has a challenge of its own: the signer may have seen the last one, and
  // could prove anything against a challenge that it knows.
  absl::StatusOr<ProofResult> Attempt(const Client& client,
                                      const std::string& key_name,
                                      const CallOptions& call) const {
    ISOSIGN_ASSIGN_OR_RETURN(
        const ProofVerifier verifier,
        ProofVerifier::Start(*version_.verifier, claim_, FreshEntropy()));
    ISOSIGN_ASSIGN_OR_RETURN(const Verdict form,
                             key_.engine().Run(verifier.CheckForm()));
    if (!form.valid()) {
      ISOSIGN_RETURN_IF_ERROR(
          CheckUndeniableForm(key_.algorithm().info(), claim_.signature));
      return Result(ProofOutcome::kPlainlyFalse, form.reason());
    }

    Tell(0, 0);
    ISOSIGN_ASSIGN_OR_RETURN(Moves moves,
                             Ask(client, key_name, verifier, call));
    if (moves.failure) return Result(*moves.failure, moves.reason);

    batch::JobOptions job;
    job.on_progress = [this](size_t done, size_t total) { Tell(done, total); };
    ISOSIGN_ASSIGN_OR_RETURN(
        const Verdict proof,
        key_.engine().Run(verifier.Check(std::move(moves.commitment),
                                         std::move(moves.response)),
                          std::move(job)));
    return Result(
        proof.valid() ? ProofOutcome::kProved : ProofOutcome::kWrongProof,
        proof.reason());
  }

  absl::StatusOr<Moves> Ask(const Client& client, const std::string& key_name,
                            const ProofVerifier& verifier,
                            const CallOptions& attempt) const {
    const v1::ProofClaim claim =
        MakeProofClaim(key_name, version_.key.encoded, key_.algorithm().info(),
                       claim_.statement, claim_.signature, verifier);

    CallContext call(client, attempt);
    v1::SignerService::Stub& stub = client.signer_stub();
    if (claim_.kind == ProofKind::kConfirm) {
      return Exchange(client, *call.get(), stub.Confirm(call.get()), claim,
                      verifier.opening());
    }
    return Exchange(client, *call.get(), stub.Disavow(call.get()), claim,
                    verifier.opening());
  }

  void Tell(size_t done, size_t total) const {
    if (options_.on_progress) options_.on_progress(version_.key, done, total);
  }

  ProofResult Result(ProofOutcome outcome, std::string reason) const {
    const bool holds = outcome == ProofOutcome::kProved ||
                       (outcome == ProofOutcome::kPlainlyFalse &&
                        claim_.kind == ProofKind::kDisavow);
    return {holds, outcome, std::move(reason), &version_.key};
  }

  const TrustedKey& key_;
  const TrustedKey::Version& version_;
  const Claim& claim_;
  const ProofOptions& options_;
};

// An error that the next version would only repeat, after the same wait.
bool EndsEveryVersion(const absl::Status& status) {
  return absl::IsDeadlineExceeded(status) || absl::IsCancelled(status) ||
         absl::IsUnavailable(status) || RetryHintOf(status);
}

}  // namespace

v1::ProofClaim MakeProofClaim(const std::string& key_name, ByteView public_key,
                              const AlgorithmInfo& algorithm,
                              const Statement& statement, ByteView signature,
                              const ProofVerifier& verifier) {
  v1::ProofClaim claim;
  claim.set_key_name(key_name);
  claim.set_fingerprint(ToString(Fingerprint(public_key)));
  SetStatement(algorithm, statement, claim);
  claim.set_signature(ToString(signature));
  claim.set_verifier_commitment(ToString(verifier.commitment()));
  return claim;
}

const char* OutcomeName(ProofOutcome outcome) {
  switch (outcome) {
    case ProofOutcome::kProved:
      return "proved";
    case ProofOutcome::kPlainlyFalse:
      return "plainly_false";
    case ProofOutcome::kDeclined:
      return "declined";
    case ProofOutcome::kWrongProof:
      break;
  }
  return "wrong_proof";
}

absl::StatusOr<ProofResult> RequestProof(const Client& client,
                                         const std::string& key_name,
                                         const TrustedKey& key,
                                         const Claim& claim,
                                         const ProofOptions& options) {
  // One version settles a confirmation if it holds, and a disavowal if it does
  // not, whatever became of the others.
  const bool settled_by = claim.kind == ProofKind::kConfirm;
  absl::Status error;
  std::vector<ProofResult> results;
  for (const TrustedKey::Version& version : key.versions()) {
    absl::StatusOr<ProofResult> result =
        VersionProof(key, version, claim, options).Run(client, key_name);
    if (EndsEveryVersion(result.status())) {
      error = result.status();
      break;
    }
    if (!result.ok()) {
      error.Update(result.status());
    } else if (result->holds == settled_by) {
      return result;
    } else {
      results.push_back(*std::move(result));
    }
  }
  // A signer that was caught must not hide among versions that declined or
  // failed.
  const auto wrong = std::ranges::find(results, ProofOutcome::kWrongProof,
                                       &ProofResult::outcome);
  if (wrong != results.end()) return *wrong;
  ISOSIGN_RETURN_IF_ERROR(error);
  if (results.size() > 1) results.front().key = nullptr;
  return results.front();
}

}  // namespace isosign
