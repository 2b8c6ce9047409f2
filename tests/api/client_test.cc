// The public client, against a real server.

#include "isosign/client.h"

#include <stop_token>
#include <string>
#include <vector>

#include "tests/api/api_testing.h"
#include "tests/server/test_server.h"

namespace isosign::api {
namespace {

using enum absl::StatusCode;

class PublicClientTest : public ::testing::Test {
 protected:
  server::TestServer server_;
  const Client client_ = Client::Create({.server = server_.address()}).value();
};

TEST_F(PublicClientTest, SignsAndVerifiesAcrossARotation) {
  ASSERT_TRUE(client_.CreateKey("shop", "sqisign-p324-ed25519").ok());
  const Message order = {"order", "shop"};
  const Signature first = client_.Sign({"shop"}, order).value();
  EXPECT_EQ(first.algorithm, "sqisign-p324-ed25519");
  EXPECT_EQ(client_.RotateKey({"shop", 1})->current_version(), 2);
  EXPECT_THAT(client_.RotateKey({"shop", 1}), FailsWith(kAborted, ""));
  EXPECT_EQ(client_.Sign({"shop"}, order)->key_version, 2);
  EXPECT_EQ(client_.Sign({"shop", 1}, order)->key_version, 1);

  EXPECT_TRUE(client_.Verify({"shop"}, order, first.bytes)->valid);
  EXPECT_FALSE(client_.Verify({"shop"}, {"order"}, first.bytes)->valid);
  EXPECT_FALSE(client_.Verify({"shop", 2}, order, first.bytes)->valid);

  const PublicKey all = client_.GetPublicKey(SharedContext(), {"shop"}).value();
  EXPECT_EQ(all.versions().size(), 2);
  EXPECT_EQ(Verify(all, order, first.bytes)->key_version, 1);
  const PublicKey second =
      client_.GetPublicKey(SharedContext(), {"shop", 2}).value();
  EXPECT_FALSE(Verify(second, order, first.bytes)->valid);
  EXPECT_TRUE(Verify(second, order, first.bytes)->unknown_key);
  EXPECT_TRUE(client_.Verify({"shop", 2}, order, first.bytes)->unknown_key);
}

TEST_F(PublicClientTest, AnEcdsaSignatureIsDerUnlessAMessageSaysOtherwise) {
  ASSERT_TRUE(client_.CreateKey("k", "ecdsa-p256").ok());
  const Message token = {.bytes = "token",
                         .signature_format = SignatureFormat::kP1363};
  const std::string pair = client_.Sign({"k"}, token)->bytes;
  EXPECT_EQ(pair.size(), 64);
  EXPECT_TRUE(client_.Verify({"k"}, token, pair)->valid);
  EXPECT_FALSE(client_.Verify({"k"}, {"token"}, pair)->valid);
}

TEST_F(PublicClientTest, EachItemOfManyHasItsOwnResult) {
  ASSERT_TRUE(client_.CreateKey("k", "ecdsa-p256").ok());
  const std::string digest(32, 'd');
  const std::vector<Message> messages = {
      {"a"},
      {.bytes = digest, .digest = DigestType::kSha256},
      {.bytes = digest, .digest = DigestType::kSha512}};
  const auto signed_ones = client_.SignMany({"k"}, messages);
  EXPECT_THAT(signed_ones[2], FailsWith(kInvalidArgument, "sha256"));

  const std::vector<std::string_view> signatures = {
      signed_ones[1].value().bytes, signed_ones[1].value().bytes, ""};
  const auto verdicts = client_.VerifyMany({"k"}, messages, signatures);
  EXPECT_FALSE(verdicts[0].value().valid);
  EXPECT_TRUE(verdicts[1].value().valid);
  EXPECT_THAT(verdicts[2], FailsWith(kInvalidArgument, "sha256"));
  EXPECT_THAT(client_.VerifyMany({"k"}, messages, {})[2],
              FailsWith(kInvalidArgument, "3 messages, but 0 signatures"));
}

TEST_F(PublicClientTest, AHugeMessageIsNotSent) {
  ASSERT_TRUE(client_.CreateKey("k", "ed25519").ok());
  const std::string huge(65 << 20, 'x');
  EXPECT_THAT(client_.Sign({"k"}, {huge}),
              FailsWith(kResourceExhausted, "not sent"));
  EXPECT_THAT(client_.Verify({"k"}, {"a"}, huge),
              FailsWith(kResourceExhausted, "not sent"));
  const std::vector<Message> messages = {{"a"}, {huge}, {"b"}};
  const auto results = client_.SignMany({"k"}, messages);
  EXPECT_TRUE(results[0].ok() && results[2].ok());
  EXPECT_THAT(results[1], FailsWith(kResourceExhausted, "not sent"));
}

TEST_F(PublicClientTest, RequestsProofs) {
  ASSERT_TRUE(client_.CreateKey("quotes", "chaum-p256").ok());
  const PublicKey key =
      client_.GetPublicKey(SharedContext(), {"quotes"}).value();
  const std::string signature = client_.Sign({"quotes"}, {"quote"})->bytes;
  const auto outcome = [&](ProofKind kind, const char* text) {
    return client_.RequestProof("quotes", key, {kind, {text}, signature})
        .value()
        .outcome;
  };
  EXPECT_EQ(outcome(ProofKind::kConfirm, "quote"), ProofOutcome::kProved);
  EXPECT_EQ(outcome(ProofKind::kDisavow, "other"), ProofOutcome::kProved);
  EXPECT_EQ(outcome(ProofKind::kConfirm, "other"), ProofOutcome::kDeclined);
  EXPECT_EQ(outcome(ProofKind::kDisavow, "quote"), ProofOutcome::kDeclined);
}

TEST_F(PublicClientTest, ChangesTheStateOfAVersion) {
  EXPECT_TRUE(client_.IsServing().value());
  ASSERT_TRUE(client_.CreateKey("k", "ed25519").ok());
  const auto state = [](const absl::StatusOr<v1::Key>& key) {
    return key.value().versions(0).state();
  };
  const KeyRef first = {"k", 1};
  EXPECT_EQ(state(client_.DestroyKeyVersion(first)),
            v1::VERSION_STATE_DESTROY_SCHEDULED);
  EXPECT_EQ(state(client_.CancelDestruction(first)),
            v1::VERSION_STATE_DISABLED);
  EXPECT_EQ(state(client_.EnableKeyVersion(first)), v1::VERSION_STATE_ENABLED);
  EXPECT_EQ(state(client_.DisableKeyVersion(first)),
            v1::VERSION_STATE_DISABLED);
  EXPECT_EQ(state(client_.GetKey("k")), v1::VERSION_STATE_DISABLED);
  EXPECT_EQ(client_.ListKeys()->size(), 1);
}

TEST_F(PublicClientTest, PassesItsOptionsOn) {
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THAT(client_.ListKeys({.stop = stop.get_token()}),
              FailsWith(kCancelled, ""));
  EXPECT_THAT(Client::Create({.server = server_.address(), .tls_cert = "c"}),
              FailsWith(kInvalidArgument, ""));
}

}  // namespace
}  // namespace isosign::api
