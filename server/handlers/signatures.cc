// Sign and Verify.

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/random.h"
#include "core/base/status_macros.h"
#include "core/schemes/registry.h"
#include "core/schemes/scalar_cost.h"
#include "server/handlers/handlers.h"
#include "server/handlers/messages.h"

namespace isosign::server {
namespace {

// A signer reads a message up to three times, unless it signs only a digest.
batch::Work CostOf(const Algorithm& algorithm, Operation operation,
                   const std::string& message) {
  const int passes =
      operation == Operation::kSign && !algorithm.info().digest ? 3 : 1;
  return algorithm.Cost(operation) + passes * HashCost(message.size());
}

Task<Bytes> SignTask(Call& call, const Algorithm& algorithm,
                     const Signer& signer, const v1::SignRequest& request) {
  Statement statement = co_await StatementOf(call, algorithm.info(), request);
  co_return co_await signer.Sign(std::move(statement), FreshEntropy());
}

Task<Verdict> VerifyTask(Call& call, const Algorithm& algorithm,
                         const Verifier& verifier,
                         const v1::VerifyRequest& request) {
  Statement statement = co_await StatementOf(call, algorithm.info(), request);
  co_return co_await verifier.Verify(std::move(statement),
                                     ToBytes(request.signature()));
}

// Writes the verdict of one verifier into `response`, and says if it is valid.
// `more_to_try` is how many other verifiers may follow, which admission counts.
Async<bool> Judge(Call& call, const Algorithm& algorithm,
                  Async<CachedStore::VerifierPtr> get_verifier,
                  const v1::VerifyRequest& request,
                  v1::VerifyResponse& response, size_t more_to_try = 0) {
  const CachedStore::VerifierPtr verifier = co_await std::move(get_verifier);
  const batch::Work cost =
      CostOf(algorithm, Operation::kVerify, request.message());
  const Verdict verdict =
      co_await call.Run(VerifyTask(call, algorithm, *verifier, request), cost,
                        static_cast<double>(more_to_try) * cost);
  SetAlgorithm(algorithm.info(), response);
  response.set_verdict(verdict.valid() ? v1::VERDICT_VALID
                                       : v1::VERDICT_INVALID);
  response.set_reason(verdict.reason());
  co_return verdict.valid();
}

Async<Done> VerifySupplied(Call& call, const v1::VerifyRequest& request,
                           v1::VerifyResponse& response) {
  co_await call.Require(Permission::kVerifySupplied);
  if (request.key_version() != 0) {
    co_return absl::InvalidArgumentError(
        "a supplied public key has no version: leave key_version at 0");
  }
  const IdentifiedKey key = co_await IdentifyPublicKey(
      AsBytes(request.public_key()), request.algorithm());
  const Algorithm* algorithm = key.algorithm;
  const std::string public_key = ToString(key.encoded);
  co_await call.Use(*algorithm);
  const AlgorithmInfo& info = algorithm->info();
  if (public_key.size() > info.max_public_key_size) {
    co_return absl::InvalidArgumentError(absl::StrCat(
        "the public key has ", public_key.size(), " bytes; one of ", info.name,
        " has at most ", info.max_public_key_size));
  }
  call.audit_entry().public_key = Hex(Fingerprint(AsBytes(public_key)));
  co_await Judge(
      call, *algorithm,
      call.keyring().GetSuppliedVerifier(call, *algorithm, public_key), request,
      response);
  co_return Done();
}

// The version that the request or the signature's header names, or null.
absl::StatusOr<const KeyVersion*> NamedVersion(
    const Key& key, const v1::VerifyRequest& request) {
  if (request.key_version() != 0 || key.versions().size() == 1) {
    return key.FindVersion(request.key_version());
  }
  const auto hint = key.algorithm().KeyHint(AsBytes(request.signature()));
  return hint ? key.MatchFingerprint(*hint) : nullptr;
}

// The versions to try, newest first, when none is named.
std::vector<const KeyVersion*> Candidates(const Key& key) {
  // A signature that should name a version has just failed to, and one verifier
  // is enough to say what is wrong with it.
  const bool bare = !key.algorithm().SignaturesNameKey();
  std::vector<const KeyVersion*> candidates;
  for (size_t i = key.versions().size(); i > 0; --i) {
    candidates.push_back(&key.versions()[i - 1]);
    if (!bare) break;
  }
  return candidates;
}

// Checks the algorithm that the request names, if any, against the key's.
absl::Status CheckAlgorithm(const Key& key, const v1::VerifyRequest& request) {
  if (request.algorithm().empty()) return absl::OkStatus();
  ISOSIGN_ASSIGN_OR_RETURN(const Algorithm* named,
                           FindAlgorithm(request.algorithm()));
  if (named == &key.algorithm()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("the key's algorithm is ",
                                                 key.algorithm().info().name,
                                                 ", not ", named->info().name));
}

Async<Done> VerifyByName(Call& call, const v1::VerifyRequest& request,
                         v1::VerifyResponse& response) {
  const KeyPtr key = co_await call.FindKey(request.key_name());
  co_await CheckAlgorithm(*key, request);
  co_await call.Use(key->algorithm());
  const KeyVersion* named = co_await NamedVersion(*key, request);
  if (named) co_await call.Use(*key, *named);
  const std::vector<const KeyVersion*> candidates =
      named ? std::vector{named} : Candidates(*key);
  for (size_t i = 0; i < candidates.size(); ++i) {
    const KeyVersion* version = candidates[i];
    // Most signatures are by the newest version. One that is not may cost all
    // the others, and is admitted as that much work.
    const size_t more_to_try = i == 0 ? 0 : candidates.size() - 1 - i;
    if (i > 0) call.resources().metrics.RecordExtraVerification();
    const bool valid =
        co_await Judge(call, key->algorithm(),
                       call.keyring().GetVerifier(call, *key, *version),
                       request, response, more_to_try);
    if (valid || named) {
      co_await call.Use(*key, *version);
      response.set_key_version(version->number);
      break;
    }
  }
  co_return Done();
}

}  // namespace

Async<Done> Sign(Call& call, const v1::SignRequest& request,
                 v1::SignResponse& response) {
  const KeyPtr key = co_await call.FindKey(request.key_name());
  const Algorithm& algorithm = key->algorithm();
  co_await call.Use(algorithm);
  const KeyVersion* version = co_await key->FindVersion(request.key_version());
  co_await call.Use(*key, *version);
  const CachedStore::SignerPtr signer =
      co_await call.keyring().GetSigner(call, *key, *version);
  const Bytes signature =
      co_await call.Run(SignTask(call, algorithm, *signer, request),
                        CostOf(algorithm, Operation::kSign, request.message()));

  response.set_signature(signature.data(), signature.size());
  response.set_key_version(version->number);
  SetAlgorithm(algorithm.info(), response);
  co_return Done();
}

Async<Done> Verify(Call& call, const v1::VerifyRequest& request,
                   v1::VerifyResponse& response) {
  if (request.has_key_name()) {
    co_await VerifyByName(call, request, response);
  } else if (request.has_public_key()) {
    co_await VerifySupplied(call, request, response);
  } else {
    co_return absl::InvalidArgumentError(
        "the request has neither a key name nor a public key");
  }
  call.audit_entry().verdict =
      response.verdict() == v1::VERDICT_VALID ? "valid" : "invalid";
  co_return Done();
}

}  // namespace isosign::server
