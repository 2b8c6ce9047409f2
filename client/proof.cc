#include "client/proof.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "client/client.h"
#include "client/proof_messages.h"
#include "client/proof_on_executor.h"
#include "client/retry.h"
#include "core/base/status_macros.h"
#include "core/engine/engine_executor.h"

namespace isosign {
namespace {

// Carries the messages of `session` over `stream`. An error means that the call
// failed while the signer still owed a move.
template <class Request, class Reply>
absl::Status Exchange(
    const Client& client, grpc::ClientContext& context,
    std::unique_ptr<grpc::ClientReaderWriter<Request, Reply>> stream,
    const v1::ProofClaim& claim, ProofSession& session) {
  Request request;
  *request.mutable_claim() = claim;
  // A write that fails makes the next read fail, and Finish says why.
  stream->Write(request);
  for (Reply reply; stream->Read(&reply);) {
    const ProofSession::Next next = session.Receive(MoveOf(reply));
    if (next == ProofSession::Next::kAbort) {
      context.TryCancel();
      break;
    }
    if (next == ProofSession::Next::kSendOpening) {
      SetOpening(session.opening(), request);
      stream->WriteLast(request, {});
    }
  }
  const grpc::Status status = stream->Finish();
  return session.awaits_signer() ? client.Explain(status, &context)
                                 : absl::OkStatus();
}

// Asks for the proof of a claim under one version of a key.
struct VersionProof {
  // Retries failed calls, each time with a new session. A wrong proof is a
  // result and not an error, so it is never retried.
  absl::StatusOr<ProofResult> Run() const {
    ISOSIGN_ASSIGN_OR_RETURN(
        ProofFinding finding,
        Retries(client.options(), options.call)
            .Run([&](const CallOptions& call) { return Attempt(call); }));
    return ProofResult{finding.holds, finding.outcome,
                       std::move(finding.reason), &version.key};
  }

  absl::StatusOr<ProofFinding> Attempt(const CallOptions& call) const {
    ISOSIGN_ASSIGN_OR_RETURN(
        ProofSession session,
        ProofSession::Start(algorithm, *version.verifier, claim));
    ISOSIGN_ASSIGN_OR_RETURN(const std::optional<ProofFinding> plainly_false,
                             executor.Run(session.CheckForm()));
    if (plainly_false) return *plainly_false;

    const auto report_progress = [this](size_t done, size_t total) {
      if (options.on_progress) options.on_progress(version.key, done, total);
    };
    report_progress(0, 0);
    ISOSIGN_RETURN_IF_ERROR(AskSigner(session, call));
    return executor.Run(session.Conclude(), report_progress);
  }

  absl::Status AskSigner(ProofSession& session,
                         const CallOptions& attempt) const {
    const v1::ProofClaim message =
        ClaimMessage(key_name, version.key.encoded, algorithm, claim.statement,
                     claim.signature, session.commitment());
    CallContext call(client, attempt);
    v1::SignerService::Stub& stub = client.signer_stub();
    if (claim.kind == ProofKind::kConfirm) {
      return Exchange(client, *call.get(), stub.Confirm(call.get()), message,
                      session);
    }
    return Exchange(client, *call.get(), stub.Disavow(call.get()), message,
                    session);
  }

  const batch::Executor& executor;
  const Client& client;
  const std::string& key_name;
  const AlgorithmInfo& algorithm;
  const LoadedVersion& version;
  const Claim& claim;
  const ProofOptions& options;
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
  return ClaimMessage(key_name, public_key, algorithm, statement, signature,
                      verifier.commitment());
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
  return RequestProofOn(batch::EngineExecutor(key.engine()), client, key_name,
                        key.loaded(), claim, options);
}

absl::StatusOr<ProofResult> RequestProofOn(const batch::Executor& executor,
                                           const Client& client,
                                           const std::string& key_name,
                                           const LoadedKey& key,
                                           const Claim& claim,
                                           const ProofOptions& options) {
  // One version decides a confirmation if it holds, and a disavowal if it does
  // not, whatever became of the others.
  const bool deciding_result = claim.kind == ProofKind::kConfirm;
  absl::Status error;
  std::vector<ProofResult> results;
  for (const LoadedVersion& version : key.versions) {
    absl::StatusOr<ProofResult> result =
        VersionProof{executor, client, key_name, key.algorithm->info(),
                     version,  claim,  options}
            .Run();
    if (EndsEveryVersion(result.status())) {
      error = result.status();
      break;
    }
    if (!result.ok()) {
      error.Update(result.status());
    } else if (result->holds == deciding_result) {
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
