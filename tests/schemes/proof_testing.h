// Whole proofs between a ProofSigner and a ProofVerifier, for the tests of any
// undeniable scheme.

#ifndef ISOSIGN_TESTS_SCHEMES_PROOF_TESTING_H_
#define ISOSIGN_TESTS_SCHEMES_PROOF_TESTING_H_

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "core/base/status_macros.h"
#include "core/schemes/undeniable.h"
#include "gtest/gtest.h"
#include "tests/schemes/key_testing.h"

namespace isosign {

// Move 1.
inline ProofVerifier StartProof(const TestKey& key, const Claim& claim,
                                uint64_t seed = 1) {
  return Must(ProofVerifier::Start(*key.verifier, claim, SeededEntropy(seed)));
}

// Move 2. Null if the signer declines.
inline absl::StatusOr<std::unique_ptr<ProofSigner>> CommitToProof(
    const TestKey& key, const Claim& claim, ByteView verifier_commitment,
    uint64_t seed = 2) {
  return key.engine.Run(ProofSigner::Commit(
      *key.signer, claim, ToBytes(verifier_commitment), SeededEntropy(seed)));
}

// The four moves of an honest proof of a true claim, not yet checked.
inline Transcript HonestTranscript(const TestKey& key, const Claim& claim,
                                   uint64_t seed = 1) {
  const ProofVerifier verifier = StartProof(key, claim, seed);
  const auto signer = Must(CommitToProof(key, claim, verifier.commitment()));
  if (signer == nullptr) {
    ADD_FAILURE() << "the signer declined";
    return {};
  }
  return {.verifier_commitment = ToBytes(verifier.commitment()),
          .commitment = ToBytes(signer->commitment()),
          .challenge = verifier.opening().challenge,
          .response = Must(signer->Respond(verifier.opening()))};
}

// The verifier's checks alone, for a transcript that a cheater made.
inline Verdict CheckTranscript(const TestKey& key, const Claim& claim,
                               const Transcript& transcript) {
  return Must(key.engine.Run(
      key.verifier->proof_checker()->CheckProof(claim, transcript)));
}

enum class ProofEnd { kProved, kDeclined, kWrong, kPlainlyFalse };

// Everything that a client and a server do for one claim.
inline absl::StatusOr<ProofEnd> RunProof(const TestKey& key,
                                         const Claim& claim) {
  const ProofVerifier verifier = StartProof(key, claim);
  ISOSIGN_ASSIGN_OR_RETURN(const Verdict form,
                           key.engine.Run(verifier.CheckForm()));
  if (!form.valid()) return ProofEnd::kPlainlyFalse;
  ISOSIGN_ASSIGN_OR_RETURN(const auto signer,
                           CommitToProof(key, claim, verifier.commitment()));
  if (signer == nullptr) return ProofEnd::kDeclined;
  ISOSIGN_ASSIGN_OR_RETURN(const Bytes response,
                           signer->Respond(verifier.opening()));
  ISOSIGN_ASSIGN_OR_RETURN(
      const Verdict verdict,
      key.engine.Run(verifier.Check(ToBytes(signer->commitment()), response)));
  return verdict.valid() ? ProofEnd::kProved : ProofEnd::kWrong;
}

// A true signature confirms and cannot be disavowed; one for another message,
// context or key is disavowed and cannot be confirmed. Four proofs in all.
inline void ExpectOnlyTrueClaimsProved(const TestKey& key,
                                       const TestKey& other_key) {
  const Statement statement = key.About("message", "context");
  const Bytes genuine = key.Sign(statement);
  const std::vector<std::pair<const char*, Bytes>> signatures = {
      {"true", genuine},
      {"another message", key.Sign(key.About("massage", "context"))},
      {"another context", key.Sign(key.About("message", "contest"))},
      {"another key", other_key.Sign(statement)},
  };
  for (const auto& [name, signature] : signatures) {
    SCOPED_TRACE(name);
    for (const ProofKind kind : {ProofKind::kConfirm, ProofKind::kDisavow}) {
      const bool is_true = (&signature == &signatures[0].second) ==
                           (kind == ProofKind::kConfirm);
      EXPECT_EQ(Must(RunProof(key, {kind, statement, signature})),
                is_true ? ProofEnd::kProved : ProofEnd::kDeclined);
    }
  }
  EXPECT_THAT(key.engine.Run(key.verifier->Verify(statement, genuine)),
              FailsWith(absl::StatusCode::kFailedPrecondition,
                        "use Confirm or Disavow"));
}

}  // namespace isosign

#endif  // ISOSIGN_TESTS_SCHEMES_PROOF_TESTING_H_
