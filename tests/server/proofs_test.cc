// Confirm and Disavow, with honest verifiers and dishonest ones.

#include <optional>
#include <utility>
#include <vector>

#include "core/base/random.h"
#include "core/schemes/registry.h"
#include "core/schemes/undeniable.h"
#include "tests/server/rpc_fixture.h"

namespace isosign::server {
namespace {

// One stream, whose moves a test makes by hand. The messages of Confirm and of
// Disavow are the same on the wire.
class Exchange {
 public:
  Exchange(const std::string& address, ProofKind kind,
           const grpc::ChannelArguments& arguments = {})
      : channel_(grpc::CreateCustomChannel(
            address, grpc::InsecureChannelCredentials(), arguments)),
        stream_(grpc::internal::ClientReaderWriterFactory<v1::ConfirmRequest,
                                                          v1::ConfirmResponse>::
                    Create(channel_.get(),
                           {kind == ProofKind::kConfirm
                                ? "/isosign.v1.SignerService/Confirm"
                                : "/isosign.v1.SignerService/Disavow",
                            grpc::internal::RpcMethod::BIDI_STREAMING},
                           &context_)) {}

  void Send(const v1::ConfirmRequest& move) { stream_->Write(move); }
  void HalfClose() { stream_->WritesDone(); }
  void Vanish() { context_.TryCancel(); }

  // Empty if the signer has ended the stream.
  v1::ConfirmResponse Ask(const v1::ConfirmRequest& move) {
    Send(move);
    v1::ConfirmResponse answer;
    return stream_->Read(&answer) ? answer : v1::ConfirmResponse();
  }

  // The status, which must be all that is left.
  absl::Status End() {
    v1::ConfirmResponse more;
    EXPECT_FALSE(stream_->Read(&more)) << more.DebugString();
    return FromGrpc(stream_->Finish());
  }

 private:
  std::shared_ptr<grpc::Channel> channel_;
  grpc::ClientContext context_;
  std::unique_ptr<
      grpc::ClientReaderWriter<v1::ConfirmRequest, v1::ConfirmResponse>>
      stream_;
};

// An honest verifier's moves.
struct Script {
  ProofVerifier verifier;
  v1::ConfirmRequest claim;
  v1::ConfirmRequest opening;
};

class ProofsTest : public RpcTest {
 protected:
  void SetUp() override { UseAlgorithm("k", "chaum-p256"); }

  void UseAlgorithm(const std::string& key, const std::string& name) {
    ASSERT_TRUE(Create(key, name).ok());
    key_ = key;
    algorithm_ = FindAlgorithm(name).value();
    public_key_ = ToBytes(PublicKey(key));
    verifier_ = engine_.Run(algorithm_->LoadVerifier(public_key_)).value();
    signature_ = Signature(key, "signed");
  }

  Script Write(ProofKind kind, const std::string& message) {
    const Claim claim{
        kind,
        Statement::FromMessage(algorithm_->info(), AsBytes(message), {})
            .value(),
        ToBytes(signature_)};
    Script script{
        ProofVerifier::Start(*verifier_, claim, FreshEntropy()).value()};
    v1::ProofClaim& first = *script.claim.mutable_claim();
    first.set_key_name(key_);
    first.set_fingerprint(ToString(Fingerprint(public_key_)));
    first.set_message(message);
    first.set_signature(signature_);
    first.set_verifier_commitment(ToString(script.verifier.commitment()));
    v1::ProofOpening& third = *script.opening.mutable_opening();
    third.set_challenge(ToString(script.verifier.opening().challenge));
    third.set_nonce(ToString(script.verifier.opening().nonce));
    return script;
  }
  Script TrueClaim() { return Write(ProofKind::kConfirm, "signed"); }
  Exchange Open(ProofKind kind = ProofKind::kConfirm) {
    return {server_.address(), kind};
  }

  // "proved", "declined" or "wrong".
  std::string Outcome(ProofKind kind, const std::string& message) {
    const Script script = Write(kind, message);
    Exchange exchange = Open(kind);
    const v1::ConfirmResponse second = exchange.Ask(script.claim);
    EXPECT_EQ(second.key_version(), 1);
    EXPECT_EQ(second.algorithm(), algorithm_->info().name);
    EXPECT_NE(second.security_status(), v1::SECURITY_STATUS_UNSPECIFIED);
    const v1::ConfirmResponse fourth = exchange.Ask(script.opening);
    EXPECT_EQ(exchange.End(), absl::OkStatus());
    if (second.has_declined() && !fourth.has_response()) return "declined";
    auto check =
        script.verifier.Check(ToBytes(second.commitment().commitment()),
                              ToBytes(fourth.response().response()));
    return engine_.Run(std::move(check)).value().valid() ? "proved" : "wrong";
  }

  void ExpectOnlyTrueClaimsProved() {
    EXPECT_EQ(Outcome(ProofKind::kConfirm, "signed"), "proved");
    EXPECT_EQ(Outcome(ProofKind::kDisavow, "signed"), "declined");
    EXPECT_EQ(Outcome(ProofKind::kConfirm, "other"), "declined");
    EXPECT_EQ(Outcome(ProofKind::kDisavow, "other"), "proved");
  }

  // How a stream ends whose first move is `claim` and whose next is `opening`.
  absl::Status EndOf(const v1::ConfirmRequest& claim,
                     const v1::ConfirmRequest& opening,
                     ProofKind kind = ProofKind::kConfirm) {
    Exchange exchange = Open(kind);
    if (exchange.Ask(claim).has_commitment()) exchange.Send(opening);
    return exchange.End();
  }

  bool OpenProofsBecome(size_t count) {
    return Eventually([&] { return server_.server().open_proofs() == count; });
  }

  batch::Engine engine_;
  std::string key_;
  const Algorithm* algorithm_ = nullptr;
  Bytes public_key_;
  std::shared_ptr<const Verifier> verifier_;
  std::string signature_;
};

TEST_F(ProofsTest, OnlyTrueClaimsAreProvedEvenAfterARotation) {
  ExpectOnlyTrueClaimsProved();
  ASSERT_TRUE(Rotate("k").ok());
  ExpectOnlyTrueClaimsProved();
}

TEST_F(ProofsTest, HeavySiusProvesOnlyTrueClaims) {
  UseAlgorithm("s", "sius-p764");
  ExpectOnlyTrueClaimsProved();
}

TEST_F(ProofsTest, SiusRefusesTheTrueCurveWithOtherPoints) {
  UseAlgorithm("s", "sius-p764");
  // Swapping x(P) and x(Q) keeps x(P - Q), and so the curve.
  const size_t third = signature_.size() / 3;
  signature_ = signature_.substr(third, third) + signature_.substr(0, third) +
               signature_.substr(2 * third);
  for (const ProofKind kind : {ProofKind::kConfirm, ProofKind::kDisavow}) {
    const Script script = Write(kind, "signed");
    EXPECT_THAT(EndOf(script.claim, script.opening, kind),
                Fails(Code::kFailedPrecondition, "points"));
  }
  Restart([](Options& options) { options.allow_broken = false; });
  const Script script = TrueClaim();
  EXPECT_THAT(EndOf(script.claim, script.opening),
              Fails(Code::kFailedPrecondition, "--allow-broken"));
}

TEST_F(ProofsTest, AWrongOpeningGetsNoResponse) {
  const Script script = TrueClaim();
  const auto mismatch = Fails(Code::kInvalidArgument, "does not match");
  v1::ConfirmRequest wrong = script.opening;
  wrong.mutable_opening()->set_challenge(
      TrueClaim().opening.opening().challenge());
  EXPECT_THAT(EndOf(script.claim, wrong), mismatch);
  wrong = script.opening;
  (*wrong.mutable_opening()->mutable_nonce())[0] ^= 1;
  EXPECT_THAT(EndOf(script.claim, wrong), mismatch);
  wrong.mutable_opening()->clear_nonce();
  EXPECT_THAT(EndOf(script.claim, wrong),
              Fails(Code::kInvalidArgument, "nonce"));
}

TEST_F(ProofsTest, ACommitmentForAnotherClaimGetsNoResponse) {
  const auto mismatch = Fails(Code::kInvalidArgument, "does not match");
  Script script = Write(ProofKind::kDisavow, "other");
  script.claim.mutable_claim()->set_signature(Signature("k", "a third"));
  EXPECT_THAT(EndOf(script.claim, script.opening, ProofKind::kDisavow),
              mismatch);
  const Script opposite = Write(ProofKind::kDisavow, "signed");
  EXPECT_THAT(EndOf(opposite.claim, opposite.opening), mismatch);
}

TEST_F(ProofsTest, ASecondChallengeGetsNoResponse) {
  const Script script = TrueClaim();
  Exchange exchange = Open();
  const v1::ConfirmResponse second = exchange.Ask(script.claim);
  EXPECT_TRUE(exchange.Ask(script.opening).has_response());
  exchange.Send(TrueClaim().opening);
  EXPECT_EQ(exchange.End(), absl::OkStatus());
  // Nor does replaying move 1 bring the same secrets back.
  EXPECT_NE(Open().Ask(script.claim).commitment().commitment(),
            second.commitment().commitment());
}

TEST_F(ProofsTest, MovesOutOfOrderGetNoResponse) {
  const Script script = TrueClaim();
  const auto no_claim = Fails(Code::kInvalidArgument, "must be the claim");
  const auto no_opening = Fails(Code::kInvalidArgument, "must be the opening");
  EXPECT_THAT(EndOf(script.opening, script.claim), no_claim);
  EXPECT_THAT(EndOf({}, script.opening), no_claim);
  EXPECT_THAT(EndOf(script.claim, script.claim), no_opening);
  EXPECT_THAT(EndOf(script.claim, {}), no_opening);
  Exchange exchange = Open();
  EXPECT_TRUE(exchange.Ask(script.claim).has_commitment());
  exchange.HalfClose();
  EXPECT_THAT(exchange.End(), Fails(Code::kInvalidArgument, "missing"));
}

TEST_F(ProofsTest, AMalformedClaimIsAnError) {
  ASSERT_TRUE(Create("plain", "ed25519").ok());
  const auto with = [&](auto change) {
    Script script = TrueClaim();
    change(*script.claim.mutable_claim());
    return EndOf(script.claim, script.opening);
  };
  EXPECT_THAT(with([](auto& claim) { claim.set_key_name("x"); }),
              Fails(Code::kNotFound, "'x'"));
  EXPECT_THAT(with([](auto& claim) { claim.clear_fingerprint(); }),
              Fails(Code::kInvalidArgument, "fingerprint"));
  EXPECT_THAT(
      with([](auto& claim) { claim.mutable_fingerprint()->back() ^= 1; }),
      Fails(Code::kNotFound, "no version"));
  EXPECT_THAT(with([](auto& claim) { claim.clear_message(); }),
              Fails(Code::kInvalidArgument, "neither"));
  EXPECT_THAT(with([](auto& claim) { claim.clear_verifier_commitment(); }),
              Fails(Code::kInvalidArgument, "commitment"));
  EXPECT_THAT(with([](auto& claim) { *claim.mutable_signature() += 'x'; }),
              Fails(Code::kInvalidArgument, "at most 33"));
  EXPECT_THAT(with([&](auto& claim) {
                claim.set_key_name("plain");
                claim.set_fingerprint(
                    ToString(Fingerprint(AsBytes(PublicKey("plain")))));
              }),
              Fails(Code::kFailedPrecondition, "Verify"));
}

TEST_F(ProofsTest, AVerifierThatStallsIsTimedOut) {
  Restart([](Options& options) { options.proof_timeout = batch::Seconds(1); });
  Exchange silent = Open();
  Exchange stalled = Open();
  stalled.Ask(TrueClaim().claim);
  const auto late = Fails(Code::kDeadlineExceeded, "--proof-timeout");
  EXPECT_THAT(silent.End(), late);
  EXPECT_THAT(stalled.End(), late);
  EXPECT_TRUE(OpenProofsBecome(0));
}

TEST_F(ProofsTest, AVerifierThatTakesNoBytesIsCutOff) {
  Restart([](Options& options) { options.proof_timeout = batch::Seconds(1); });
  grpc::ChannelArguments no_window;
  no_window.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  no_window.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 5);
  Exchange deaf(server_.address(), ProofKind::kConfirm, no_window);
  deaf.Send(TrueClaim().claim);
  ASSERT_TRUE(Eventually([&] {
    return server_.Metric("isosign_requests_total", "Confirm") == 1;
  }));
  EXPECT_TRUE(OpenProofsBecome(0));
  EXPECT_EQ(deaf.End().code(), Code::kCancelled);
}

TEST_F(ProofsTest, OpenProofsAreBoundedAndAVanishedVerifierFreesItsPlace) {
  Restart([](Options& options) {
    options.max_open_proofs = 1;
    options.proof_timeout = std::chrono::hours(1);
  });
  Exchange holder = Open();
  ASSERT_TRUE(holder.Ask(TrueClaim().claim).has_commitment());
  Exchange second = Open();
  second.Send(TrueClaim().claim);
  EXPECT_THAT(second.End(),
              Fails(Code::kResourceExhausted, "--max-open-proofs"));
  EXPECT_EQ(server_.Metric("isosign_refusals_total", "open_proofs"), 1);
  EXPECT_EQ(server_.Metric("isosign_request_memory_bytes"), 0);
  holder.Vanish();
  ASSERT_TRUE(OpenProofsBecome(0));
  EXPECT_EQ(Outcome(ProofKind::kConfirm, "signed"), "proved");
}

}  // namespace
}  // namespace isosign::server
