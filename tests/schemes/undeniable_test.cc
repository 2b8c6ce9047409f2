// The four moves that every undeniable scheme shares, run on the cheapest.

#include "core/schemes/undeniable.h"

#include <memory>
#include <vector>

#include "core/schemes/chaum/chaum.h"
#include "core/schemes/standard/standard.h"
#include "gtest/gtest.h"
#include "tests/schemes/proof_testing.h"

namespace isosign {
namespace {

constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;
constexpr auto kPrecondition = absl::StatusCode::kFailedPrecondition;

class FourMovesTest : public testing::Test {
 protected:
  // The signer, after it has answered `verifier`'s move 1 about claim_.
  std::unique_ptr<ProofSigner> Commit(const ProofVerifier& verifier) const {
    return Must(CommitToProof(key_, claim_, verifier.commitment()));
  }

  batch::Engine engine_{{.workers = 1}};
  const TestKey key_{engine_, ChaumP256(), 1};
  const Statement statement_ = key_.About("message", "context");
  const Claim claim_{ProofKind::kConfirm, statement_, key_.Sign(statement_)};
  const ProofVerifier verifier_ = StartProof(key_, claim_);
};

TEST_F(FourMovesTest, AWrongOpeningGetsNoResponseAndNoSecondTry) {
  const Opening right = verifier_.opening();
  const Opening other = StartProof(key_, claim_, 9).opening();
  const std::vector<Opening> openings = {{other.challenge, right.nonce},
                                         {right.challenge, other.nonce},
                                         {{}, right.nonce}};
  for (const Opening& opening : openings) {
    const auto signer = Commit(verifier_);
    EXPECT_THAT(signer->Respond(opening), FailsWith(kInvalid, "not match"));
    EXPECT_THAT(signer->Respond(right), FailsWith(kPrecondition, "already"));
  }
}

TEST_F(FourMovesTest, ASecondChallengeGetsNoResponse) {
  const auto signer = Commit(verifier_);
  EXPECT_TRUE(signer->Respond(verifier_.opening()).ok());
  for (const Opening& opening :
       {verifier_.opening(), StartProof(key_, claim_, 9).opening()}) {
    EXPECT_THAT(signer->Respond(opening), FailsWith(kPrecondition, "already"));
  }
}

TEST_F(FourMovesTest, ACommitmentMadeForAnotherClaimGetsNoResponse) {
  const TestKey other_key(engine_, ChaumP256(), 2);
  const Bytes& signature = claim_.signature;
  const ProofKind confirm = ProofKind::kConfirm;
  const std::vector<ProofVerifier> verifiers = {
      StartProof(key_, {ProofKind::kDisavow, statement_, signature}),
      StartProof(key_, {confirm, key_.About("massage", "context"), signature}),
      StartProof(key_, {confirm, key_.About("message", "contest"), signature}),
      StartProof(key_, {confirm, statement_, other_key.Sign(statement_)}),
      StartProof(other_key, claim_),
  };
  for (const ProofVerifier& verifier : verifiers) {
    EXPECT_THAT(Commit(verifier)->Respond(verifier.opening()),
                FailsWith(kInvalid, "does not match"))
        << &verifier - verifiers.data();
  }
}

TEST_F(FourMovesTest, MovesOfTheWrongSizeAreRefused) {
  for (const size_t size : {0, 31, 33}) {
    EXPECT_THAT(CommitToProof(key_, claim_, Bytes(size)),
                FailsWith(kInvalid, "commitment has"));
    EXPECT_THAT(Commit(verifier_)->Respond(
                    {verifier_.opening().challenge, Bytes(size)}),
                FailsWith(kInvalid, "nonce has"));
  }
}

TEST_F(FourMovesTest, FreshEntropyChangesTheChallengeAndTheNonce) {
  const ProofVerifier other = StartProof(key_, claim_, 9);
  EXPECT_NE(other.opening().challenge, verifier_.opening().challenge);
  EXPECT_NE(other.opening().nonce, verifier_.opening().nonce);
}

TEST_F(FourMovesTest, AProofOutlivesItsSigner) {
  const auto signer = Must(CommitToProof(TestKey(engine_, ChaumP256(), 1),
                                         claim_, verifier_.commitment()));
  const Bytes response = Must(signer->Respond(verifier_.opening()));
  EXPECT_TRUE(Must(engine_.Run(verifier_.Check(ToBytes(signer->commitment()),
                                               response)))
                  .valid());
}

TEST_F(FourMovesTest, AnOrdinaryKeyPointsToVerify) {
  const TestKey plain(engine_, Ed25519(), 1);
  EXPECT_THAT(ProofVerifier::Start(*plain.verifier, claim_, SeededEntropy(1)),
              FailsWith(kPrecondition, "with Verify"));
  EXPECT_THAT(CommitToProof(plain, claim_, verifier_.commitment()),
              FailsWith(kPrecondition, "with Verify"));
}

}  // namespace
}  // namespace isosign
