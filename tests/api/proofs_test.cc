// ProofCheck, against the core's signer.

#include "isosign/proofs.h"

#include <memory>
#include <string>

#include "api/internals.h"
#include "core/base/random.h"
#include "core/schemes/undeniable.h"
#include "isosign/sign.h"
#include "isosign/verify.h"
#include "tests/api/api_testing.h"

namespace isosign::api {
namespace {

using enum absl::StatusCode;

class ProofCheckTest : public ::testing::Test {
 protected:
  ProofCheck Start(const Claim& claim) const {
    return ProofCheck::Start(key_.public_key(), claim).value();
  }

  // Has the signer answer move 1. The result is null if it declines.
  std::unique_ptr<ProofSigner> Commit(const Claim& claim,
                                      const ProofCheck& check) const {
    const PublicKey& key = key_.public_key();
    const AlgorithmInfo& info = Internals::Of(key).loaded.algorithm->info();
    return Internals::ExecutorOf(key)
        .Run(ProofSigner::Commit(
            *Internals::Of(key_).signer, ToCoreClaim(info, claim).value(),
            ToBytes(check.verifier_commitment()), FreshEntropy()))
        .value();
  }

  // Plays moves 2 and 3, and returns the signer's move 4.
  std::string Respond(const Claim& claim, ProofCheck& check) const {
    const auto signer = Commit(claim, check);
    const Opening opening =
        check.ReceiveCommitment(ToString(signer->commitment())).value();
    return ToString(
        signer->Respond({ToBytes(opening.challenge), ToBytes(opening.nonce)})
            .value());
  }

  const PrivateKey key_ =
      PrivateKey::Generate(SharedContext(), "chaum-p256").value();
  const std::string signature_ = Sign(key_, {"quote"}).value();
  const Claim confirm_ = {ProofKind::kConfirm, {"quote"}, signature_};
  const Claim disavow_ = {ProofKind::kDisavow, {"other"}, signature_};
};

TEST_F(ProofCheckTest, TrueClaimsAreProved) {
  for (const Claim& claim : {confirm_, disavow_}) {
    ProofCheck check = Start(claim);
    EXPECT_FALSE(check.result_without_proof());
    const ProofResult result =
        check.ReceiveResponse(Respond(claim, check)).value();
    EXPECT_TRUE(result.holds);
    EXPECT_EQ(result.outcome, ProofOutcome::kProved);
  }
}

TEST_F(ProofCheckTest, ASpoiledResponseIsAWrongProof) {
  for (const Claim& claim : {confirm_, disavow_}) {
    ProofCheck check = Start(claim);
    std::string response = Respond(claim, check);
    response.back() ^= 1;
    const ProofResult result = check.ReceiveResponse(response).value();
    EXPECT_FALSE(result.holds);
    EXPECT_EQ(result.outcome, ProofOutcome::kWrongProof);
  }
}

TEST_F(ProofCheckTest, EachCheckHasItsOwnChallenge) {
  EXPECT_NE(Start(confirm_).ReceiveCommitment("")->challenge,
            Start(confirm_).ReceiveCommitment("")->challenge);
}

TEST_F(ProofCheckTest, ASignerCannotCommitAgainOnceItKnowsTheChallenge) {
  ProofCheck check = Start(confirm_);
  const std::string response = Respond(confirm_, check);
  EXPECT_THAT(check.ReceiveCommitment(""), FailsWith(kFailedPrecondition, ""));
  EXPECT_THAT(check.ReceiveResponse(response),
              FailsWith(kFailedPrecondition, "start a new check"));
}

TEST_F(ProofCheckTest, AResponseComesOnceAndAfterTheCommitment) {
  EXPECT_THAT(Start(confirm_).ReceiveResponse(""),
              FailsWith(kFailedPrecondition, "one commitment and then"));
  ProofCheck check = Start(confirm_);
  const std::string response = Respond(confirm_, check);
  EXPECT_TRUE(check.ReceiveResponse(response)->holds);
  EXPECT_THAT(check.ReceiveResponse(response),
              FailsWith(kFailedPrecondition, ""));
}

TEST_F(ProofCheckTest, PlainlyFalseBytesNeedNoProof) {
  // No point has an x-coordinate of all ones, which exceeds the prime.
  const std::string no_point = '\x02' + std::string(32, '\xff');
  for (const ProofKind kind : {ProofKind::kConfirm, ProofKind::kDisavow}) {
    ProofCheck check = Start({kind, {"quote"}, no_point});
    const ProofResult& result = check.result_without_proof().value();
    EXPECT_EQ(result.outcome, ProofOutcome::kPlainlyFalse);
    EXPECT_EQ(result.holds, kind == ProofKind::kDisavow);
    EXPECT_THAT(check.ReceiveCommitment(""),
                FailsWith(kFailedPrecondition, "plainly false"));
  }
}

TEST_F(ProofCheckTest, RefusesWhatItCannotCheck) {
  const std::string with_newline = signature_ + "\n";
  EXPECT_THAT(ProofCheck::Start(key_.public_key(),
                                {ProofKind::kDisavow, {"quote"}, with_newline}),
              FailsWith(kInvalidArgument, ""));
  EXPECT_THAT(Verify(key_.public_key(), {"quote"}, signature_),
              FailsWith(kFailedPrecondition, "undeniable"));

  const PrivateKey ordinary =
      PrivateKey::Generate(SharedContext(), "ed25519").value();
  EXPECT_THAT(ProofCheck::Start(ordinary.public_key(), confirm_),
              FailsWith(kFailedPrecondition, "undeniable key"));

  const std::string pem = key_.public_key().ToPem();
  EXPECT_THAT(
      ProofCheck::Start(*PublicKey::Load(SharedContext(), pem + pem), confirm_),
      FailsWith(kInvalidArgument, "OnlyVersion"));
}

}  // namespace
}  // namespace isosign::api
