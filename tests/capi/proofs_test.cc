// The C interface's side of Confirm and Disavow, against the core's signer.

#include <unistd.h>

#include <string>

#include "api/internals.h"
#include "core/base/random.h"
#include "core/schemes/undeniable.h"
#include "tests/capi/capi_testing.h"

namespace isosign::capi {
namespace {

class CProofTest : public ::testing::Test {
 protected:
  // Returns the message about which the claim is true.
  static const char* MessageFor(isosign_claim claim) {
    return claim == ISOSIGN_CONFIRM ? "order" : "other";
  }

  ProofHandle Start(isosign_claim claim) const {
    const isosign_signed_message item = order_.item(MessageFor(claim));
    return ProofHandle(
        isosign_proof_start(order_.key.get(), 0, claim, &item, nullptr));
  }

  // Plays moves 2 and 3, and returns the signer's move 4.
  std::string Respond(isosign_claim claim, isosign_proof* proof) const {
    const api::PublicKey& key = order_.signer.public_key();
    const api::Claim asked = {claim == ISOSIGN_CONFIRM
                                  ? api::ProofKind::kConfirm
                                  : api::ProofKind::kDisavow,
                              {MessageFor(claim)},
                              order_.signature};
    const AlgorithmInfo& info =
        api::Internals::Of(key).loaded.algorithm->info();
    const auto signer =
        api::Internals::ExecutorOf(key)
            .Run(ProofSigner::Commit(
                *api::Internals::Of(order_.signer).signer,
                api::ToCoreClaim(info, asked).value(),
                ToBytes(TextOf(isosign_proof_verifier_commitment(proof))),
                FreshEntropy()))
            .value();
    const isosign_opening* opening = isosign_proof_open(
        proof, BytesOf(ToString(signer->commitment())), nullptr);
    return ToString(signer
                        ->Respond({ToBytes(TextOf(opening->challenge)),
                                   ToBytes(TextOf(opening->nonce))})
                        .value());
  }

  const SignedOrder order_{"chaum-p256"};
};

TEST_F(CProofTest, ATrueClaimHoldsOnce) {
  for (const isosign_claim claim : {ISOSIGN_CONFIRM, ISOSIGN_DISAVOW}) {
    const ProofHandle proof = Start(claim);
    const std::string response = Respond(claim, proof.get());
    EXPECT_EQ(isosign_proof_finish(proof.get(), BytesOf(response)).verdict,
              ISOSIGN_CLAIM_HOLDS);
    EXPECT_THAT(isosign_proof_finish(proof.get(), BytesOf(response)).reason,
                HasCause(ISOSIGN_CAUSE_WRONG_CALL, "has ended"));
  }
}

TEST_F(CProofTest, ASpoiledResponseIsAWrongProof) {
  for (const isosign_claim claim : {ISOSIGN_CONFIRM, ISOSIGN_DISAVOW}) {
    const ProofHandle proof = Start(claim);
    std::string response = Respond(claim, proof.get());
    response.back() ^= 1;
    const auto result = isosign_proof_finish(proof.get(), BytesOf(response));
    EXPECT_EQ(result.verdict, ISOSIGN_CLAIM_UNPROVED);
    EXPECT_THAT(result.reason, HasCause(ISOSIGN_CAUSE_WRONG_PROOF, ""));
  }
}

TEST_F(CProofTest, AMoveOutOfOrderEndsTheProof) {
  const ProofHandle early = Start(ISOSIGN_CONFIRM);
  EXPECT_EQ(isosign_proof_finish(early.get(), {}).verdict, ISOSIGN_CLAIM_ERROR);
  EXPECT_EQ(isosign_proof_open(early.get(), {}, nullptr), nullptr);

  const ProofHandle twice = Start(ISOSIGN_CONFIRM);
  const std::string response = Respond(ISOSIGN_CONFIRM, twice.get());
  EXPECT_EQ(isosign_proof_open(twice.get(), {}, nullptr), nullptr);
  EXPECT_EQ(isosign_proof_finish(twice.get(), BytesOf(response)).verdict,
            ISOSIGN_CLAIM_ERROR);
}

TEST_F(CProofTest, PlainlyFalseBytesNeedNoSigner) {
  // No point has an x-coordinate of all ones, which exceeds the prime.
  const std::string no_point = '\x02' + std::string(32, '\xff');
  const isosign_signed_message item = {.signature = BytesOf(no_point)};
  for (const isosign_claim claim : {ISOSIGN_CONFIRM, ISOSIGN_DISAVOW}) {
    const ProofHandle proof(
        isosign_proof_start(order_.key.get(), 0, claim, &item, nullptr));
    EXPECT_EQ(isosign_proof_verifier_commitment(proof.get()).size, 0);
    const auto result = isosign_proof_finish(proof.get(), {});
    EXPECT_EQ(result.verdict, claim == ISOSIGN_DISAVOW
                                  ? ISOSIGN_CLAIM_HOLDS
                                  : ISOSIGN_CLAIM_UNPROVED);
    EXPECT_THAT(result.reason, HasCause(ISOSIGN_CAUSE_PLAINLY_FALSE, ""));
  }
}

TEST_F(CProofTest, AProofOutlivesItsKey) {
  const isosign_signed_message item = order_.item();
  const ProofHandle proof(isosign_proof_start(Load(order_.pem).get(), 0,
                                              ISOSIGN_CONFIRM, &item, nullptr));
  const std::string response = Respond(ISOSIGN_CONFIRM, proof.get());
  EXPECT_EQ(isosign_proof_finish(proof.get(), BytesOf(response)).verdict,
            ISOSIGN_CLAIM_HOLDS);
}

TEST_F(CProofTest, OnlyTheParentOfAForkCanOpenTheChallenge) {
  const ProofHandle proof = Start(ISOSIGN_CONFIRM);
  EXPECT_EXIT(_exit(isosign_proof_open(proof.get(), {}, nullptr) == nullptr),
              ::testing::ExitedWithCode(1), "");
  EXPECT_NE(isosign_proof_open(proof.get(), {}, nullptr), nullptr);
}

TEST_F(CProofTest, BadArgumentsAreErrors) {
  const auto error_of = [](const isosign_public_key* key, size_t index,
                           isosign_claim claim,
                           const isosign_signed_message* item) {
    isosign_reason error;
    EXPECT_EQ(isosign_proof_start(key, index, claim, item, &error), nullptr);
    return error;
  };
  const auto bad = [](const char* part) {
    return HasCause(ISOSIGN_CAUSE_BAD_ARGUMENT, part);
  };
  const isosign_public_key* key = order_.key.get();
  isosign_signed_message item = order_.item();
  EXPECT_THAT(error_of(nullptr, 0, ISOSIGN_CONFIRM, &item), bad("key"));
  EXPECT_THAT(error_of(key, 1, ISOSIGN_CONFIRM, &item), bad("indices"));
  EXPECT_THAT(error_of(key, 0, static_cast<isosign_claim>(3), &item),
              bad("not 3"));
  EXPECT_THAT(error_of(key, 0, ISOSIGN_CONFIRM, nullptr), bad("item"));
  EXPECT_THAT(
      error_of(SignedOrder("ed25519").key.get(), 0, ISOSIGN_CONFIRM, &item),
      HasCause(ISOSIGN_CAUSE_WRONG_CALL, "undeniable"));

  const std::string saved = order_.signature + "\n";
  item.signature = BytesOf(saved);
  EXPECT_THAT(error_of(key, 0, ISOSIGN_DISAVOW, &item), bad("newline"));

  EXPECT_EQ(isosign_proof_verifier_commitment(nullptr).size, 0);
  EXPECT_EQ(isosign_proof_open(nullptr, {}, nullptr), nullptr);
  EXPECT_THAT(isosign_proof_finish(nullptr, {}).reason, bad("proof"));
  isosign_proof_free(nullptr);
}

}  // namespace
}  // namespace isosign::capi
