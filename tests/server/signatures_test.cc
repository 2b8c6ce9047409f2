// Sign and Verify, with their caches and limits.

#include <future>
#include <vector>

#include "core/schemes/registry.h"
#include "tests/server/rpc_fixture.h"

namespace isosign::server {
namespace {

class SignaturesTest : public RpcTest {
 protected:
  void SetUp() override { ASSERT_TRUE(Create("k", "ed25519").ok()); }

  v1::Verdict VerdictOn(const v1::VerifyRequest& request) {
    return Verify(request).value().verdict();
  }
  double Loads(const std::string& kind) {
    return server_.Metric("isosign_key_loads_total", kind);
  }
};

TEST_F(SignaturesTest, RepliesNameTheVersionAlgorithmAndStatus) {
  const v1::SignResponse made = Sign(SignRequest("k", "")).value();
  EXPECT_EQ(made.key_version(), 1);
  EXPECT_EQ(made.algorithm(), "ed25519");
  EXPECT_EQ(made.security_status(), v1::SECURITY_STATUS_STANDARD);
  const v1::VerifyResponse checked =
      Verify(VerifyRequest("k", "", made.signature())).value();
  EXPECT_EQ(checked.verdict(), v1::VERDICT_VALID);
  EXPECT_EQ(checked.reason(), "");
  EXPECT_EQ(checked.key_version(), 1);
  EXPECT_EQ(checked.algorithm(), "ed25519");
  EXPECT_EQ(checked.security_status(), v1::SECURITY_STATUS_STANDARD);
}

TEST_F(SignaturesTest, AnyWrongSignatureIsAVerdict) {
  const std::string good = Signature("k", "m");
  for (const std::string& bad :
       {Signature("k", "other"), good.substr(1), good + '\0', std::string(),
        std::string(4 << 20, '\xff')}) {
    const v1::VerifyResponse reply =
        Verify(VerifyRequest("k", "m", bad)).value();
    EXPECT_EQ(reply.verdict(), v1::VERDICT_INVALID);
    EXPECT_NE(reply.reason(), "");
  }
}

TEST_F(SignaturesTest, AMessageMayHaveExactlyFourMebibytes) {
  std::string message(4 << 20, 'm');
  EXPECT_EQ(VerdictOn(VerifyRequest("k", message, Signature("k", message))),
            v1::VERDICT_VALID);
  message += 'm';
  EXPECT_THAT(Sign(SignRequest("k", message)),
              Fails(Code::kInvalidArgument, "checksum list"));
  ASSERT_TRUE(Create("u", "chaum-p256").ok());
  EXPECT_THAT(Sign(SignRequest("u", message)),
              Fails(Code::kInvalidArgument, "sha512 digest"));
  EXPECT_THAT(Sign(SignRequest("k", std::string(5 << 20, 'm'))),
              Fails(Code::kResourceExhausted, "larger than max"));
}

TEST_F(SignaturesTest, ADigestStandsForItsMessage) {
  ASSERT_TRUE(Create("u", "chaum-p256").ok());
  v1::SignRequest request = SignRequest("u", "m");
  request.mutable_digest()->set_sha512(
      ToString(Digest(DigestKind::kSha512, AsBytes("m"))));
  EXPECT_EQ(Sign(request).value().signature(), Signature("u", "m"));
  request.set_context(std::string(255, 'c'));
  EXPECT_NE(Sign(request).value().signature(), Signature("u", "m"));

  request.set_context(std::string(256, 'c'));
  EXPECT_THAT(Sign(request), Fails(Code::kInvalidArgument, "limit is 255"));
  request.clear_context();
  request.mutable_digest()->set_sha512("short");
  EXPECT_THAT(Sign(request), Fails(Code::kInvalidArgument, "64 bytes, not 5"));
  request.mutable_digest()->set_sha256(std::string(32, 'd'));
  EXPECT_THAT(Sign(request), Fails(Code::kInvalidArgument, "not sha256"));
  request.clear_digest();
  EXPECT_THAT(Sign(request), Fails(Code::kInvalidArgument, "neither"));
}

TEST_F(SignaturesTest, WhatReachesNoVerdictIsAnError) {
  EXPECT_THAT(Sign(SignRequest("x", "m")), Fails(Code::kNotFound, "'x'"));
  v1::VerifyRequest request = VerifyRequest("k", "m", "s");
  request.set_context("c");
  EXPECT_THAT(Verify(request), Fails(Code::kInvalidArgument, "context"));
  request.set_key_version(2);
  EXPECT_THAT(Verify(request), Fails(Code::kNotFound, "no version 2"));
  request.clear_key();
  EXPECT_THAT(Verify(request), Fails(Code::kInvalidArgument, "neither"));
  ASSERT_TRUE(Create("u", "chaum-p256").ok());
  EXPECT_THAT(Verify(VerifyRequest("u", "m", Signature("u", "m"))),
              Fails(Code::kFailedPrecondition, "Confirm or Disavow"));
}

TEST_F(SignaturesTest, ABareSignatureIsTriedUnderEachVersion) {
  ASSERT_TRUE(Rotate("k").ok());
  ASSERT_TRUE(Rotate("k").ok());
  for (const uint32_t version : {1, 2, 3}) {
    v1::SignRequest sign = SignRequest("k", "m");
    sign.set_key_version(version);
    v1::VerifyRequest request =
        VerifyRequest("k", "m", Sign(sign).value().signature());
    const v1::VerifyResponse reply = Verify(request).value();
    EXPECT_EQ(reply.verdict(), v1::VERDICT_VALID);
    EXPECT_EQ(reply.reason(), "");
    EXPECT_EQ(reply.key_version(), version);
    request.set_key_version(2);
    EXPECT_EQ(VerdictOn(request) == v1::VERDICT_VALID, version == 2);
  }
  const v1::VerifyResponse none =
      Verify(VerifyRequest("k", "x", Signature("k", "m"))).value();
  EXPECT_EQ(none.verdict(), v1::VERDICT_INVALID);
  EXPECT_EQ(none.key_version(), 0);
}

TEST_F(SignaturesTest, ASuppliedKeyIsCheckedAndLoadedOnce) {
  v1::VerifyRequest request = VerifyRequest("", "m", Signature("k", "m"));
  request.set_public_key(PublicKey("k"));
  EXPECT_EQ(VerdictOn(request), v1::VERDICT_VALID);
  request.set_message("other");
  EXPECT_EQ(VerdictOn(request), v1::VERDICT_INVALID);
  EXPECT_EQ(Loads("supplied"), 1);

  for (const std::string& bad :
       {std::string(), PublicKey("k").substr(0, 40), PublicKey("k") + "x"}) {
    request.set_public_key(bad);
    EXPECT_THAT(Verify(request), Fails(Code::kInvalidArgument, "public key"));
  }
  request.set_public_key(PublicKey("k"));
  request.set_key_version(1);
  EXPECT_THAT(Verify(request), Fails(Code::kInvalidArgument, "no version"));
}

TEST_F(SignaturesTest, ABurstLoadsAColdKeyOnce) {
  std::vector<std::future<std::string>> calls(32);
  for (auto& call : calls) {
    call = std::async([this] { return Signature("k", "m"); });
  }
  for (auto& call : calls) EXPECT_EQ(call.get().size(), 64);
  EXPECT_EQ(Loads("record"), 1);
  EXPECT_EQ(Loads("signer"), 1);
  const std::string series = R"(algorithm="ed25519",code="OK",method="Sign")";
  EXPECT_EQ(server_.Metric("isosign_requests_total", series), 32);
  EXPECT_EQ(server_.Metric("isosign_request_duration_seconds_count", series),
            32);
}

TEST_F(SignaturesTest, TheCachesKeepToTheirBound) {
  Restart([](Options& options) { options.key_cache_size = 1; });
  ASSERT_TRUE(Create("other", "ed25519").ok());
  const std::string first = Signature("k", "m");
  EXPECT_NE(Signature("other", "m"), first);
  EXPECT_EQ(Signature("k", "m"), first);
  EXPECT_EQ(Loads("signer"), 3);
}

TEST_F(SignaturesTest, ARefusalSaysWhenToRetry) {
  Restart([](Options& options) { options.request_memory_mib = 1; });
  grpc::ClientContext context;
  v1::SignResponse response;
  EXPECT_THAT(
      FromGrpc(signing_->Sign(
          &context, SignRequest("k", std::string(1 << 20, 'm')), &response)),
      Fails(Code::kResourceExhausted, "--request-memory"));
  EXPECT_EQ(context.GetServerTrailingMetadata().count("grpc-retry-pushback-ms"),
            1);
  EXPECT_EQ(server_.Metric("isosign_refusals_total", "request_memory"), 1);
  EXPECT_TRUE(Sign(SignRequest("k", "m")).ok());
  EXPECT_EQ(server_.Metric("isosign_request_memory_bytes"), 0);
}

TEST_F(SignaturesTest, EveryAlgorithmIsListed) {
  Restart([](Options& options) { options.allow_broken = false; });
  const auto listed = Invoke(*signing_, &Signing::ListAlgorithms, {}).value();
  ASSERT_EQ(listed.algorithms_size(), Algorithms().size());
  for (const v1::Algorithm& entry : listed.algorithms()) {
    EXPECT_EQ(entry.enabled(),
              entry.security_status() != v1::SECURITY_STATUS_BROKEN);
    EXPECT_EQ(entry.is_default(),
              entry.name() == DefaultAlgorithm().info().name);
    if (entry.name() == "chaum-p256") {
      EXPECT_EQ(entry.kind(), v1::ALGORITHM_KIND_UNDENIABLE);
      EXPECT_THAT(entry.digests(), testing::ElementsAre("sha512"));
      EXPECT_EQ(entry.max_signature_size(), 33);
    }
  }
}

}  // namespace
}  // namespace isosign::server
