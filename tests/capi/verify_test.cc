// Loading keys and verifying signatures through the C interface.

#include <cstring>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "tests/capi/capi_testing.h"

namespace isosign::capi {
namespace {

std::string ReadReleased(const std::string& path) {
  std::ifstream file(ISOSIGN_RELEASED "/" + path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

isosign_result Check(const KeyHandle& key, const isosign_signed_message& item) {
  return isosign_verify(key.get(), &item);
}

isosign_reason LoadError(isosign_bytes file, const char* algorithm = nullptr,
                         uint32_t flags = 0) {
  isosign_reason error;
  EXPECT_EQ(isosign_public_key_load(file, algorithm, flags, &error), nullptr);
  return error;
}

TEST(CVerifyTest, ValidInvalidAndErrorAreDistinctAndZeroIsNotValid) {
  const SignedOrder order("ed25519");
  EXPECT_EQ(Check(order.key, order.item()).verdict, ISOSIGN_VALID);

  const isosign_result wrong = Check(order.key, order.item("other"));
  EXPECT_EQ(wrong.verdict, ISOSIGN_INVALID);
  EXPECT_THAT(wrong.reason, HasCause(ISOSIGN_CAUSE_WRONG_SIGNATURE, ""));

  isosign_signed_message item = order.item();
  item.context = BytesOf("shop");
  const isosign_result error = Check(order.key, item);
  EXPECT_EQ(error.verdict, isosign_result{}.verdict);
  EXPECT_THAT(error.reason, HasCause(ISOSIGN_CAUSE_BAD_ARGUMENT, "context"));
}

TEST(CVerifyTest, DescribesAKeyAndItsVersions) {
  const std::string pem =
      ReadReleased("0.1-sqisign/keys/sqisign-p324-ed25519.pem");
  const KeyHandle key = Load(pem);
  const isosign_algorithm& algorithm = *isosign_public_key_algorithm(key.get());
  EXPECT_STREQ(algorithm.name, "sqisign-p324-ed25519");
  EXPECT_EQ(algorithm.security, ISOSIGN_SECURITY_EXPERIMENTAL);
  EXPECT_EQ(algorithm.digest, ISOSIGN_DIGEST_SHA512);
  EXPECT_EQ(algorithm.takes_context, 1);
  EXPECT_EQ(algorithm.max_signature_size, 282);
  EXPECT_EQ(isosign_public_key_pem(key.get()), pem);

  ASSERT_EQ(isosign_public_key_version_count(key.get()), 1);
  const isosign_key_version& version =
      *isosign_public_key_version(key.get(), 0);
  EXPECT_STREQ(version.key_name, "sqisign-p324-ed25519");
  EXPECT_EQ(version.number, 1);
  EXPECT_EQ(version.jwk, nullptr);
  EXPECT_EQ(isosign_public_key_version(key.get(), 1), nullptr);
}

TEST(CVerifyTest, TheJwkHasTheThumbprintOfRfc8037) {
  std::string bare;
  ASSERT_TRUE(absl::WebSafeBase64Unescape(
      "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo", &bare));
  const KeyHandle key(
      isosign_public_key_load(BytesOf(bare), "ed25519", 0, nullptr));
  EXPECT_THAT(isosign_public_key_version(key.get(), 0)->jwk,
              ::testing::HasSubstr(
                  R"("kid":"kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k")"));
}

TEST(CVerifyTest, ASignatureByAnotherVersionNamesAnUnknownKey) {
  const SignedOrder first("sqisign-p324-ed25519");
  const SignedOrder second("sqisign-p324-ed25519");
  for (const std::string& pem : {first.pem, first.pem + first.pem}) {
    EXPECT_THAT(Check(Load(pem), second.item()).reason,
                HasCause(ISOSIGN_CAUSE_UNKNOWN_KEY, ""));
  }
  const KeyHandle both = Load(first.pem + second.pem);
  EXPECT_EQ(Check(both, second.item()).verdict, ISOSIGN_VALID);
  EXPECT_THAT(Check(both, second.item("other")).reason,
              HasCause(ISOSIGN_CAUSE_WRONG_SIGNATURE, ""));
  EXPECT_THAT(Check(both, {}).reason,
              HasCause(ISOSIGN_CAUSE_WRONG_SIGNATURE, ""));
}

TEST(CVerifyTest, AnEcdsaSignatureIsValidOnlyInTheFormatThatIsNamed) {
  const SignedOrder order("ecdsa-p256");
  const std::string pair =
      api::Sign(
          order.signer,
          {.bytes = "order", .signature_format = api::SignatureFormat::kP1363})
          .value();
  isosign_signed_message item = order.item();
  for (const auto format :
       {ISOSIGN_FORMAT_DEFAULT, ISOSIGN_FORMAT_DER, ISOSIGN_FORMAT_P1363}) {
    const bool wants_pair = format == ISOSIGN_FORMAT_P1363;
    item.signature_format = format;
    item.signature = BytesOf(wants_pair ? pair : order.signature);
    EXPECT_EQ(Check(order.key, item).verdict, ISOSIGN_VALID);
    item.signature = BytesOf(wants_pair ? order.signature : pair);
    EXPECT_EQ(Check(order.key, item).verdict, ISOSIGN_INVALID);
  }
  EXPECT_THAT(Check(SignedOrder("ed25519").key, item).reason,
              HasCause(ISOSIGN_CAUSE_BAD_ARGUMENT, "for ECDSA"));
}

TEST(CVerifyTest, EachOfManyHasItsOwnResult) {
  const SignedOrder first("ed25519");
  const SignedOrder second("ecdsa-p256");
  std::vector<const isosign_public_key*> keys;
  std::vector<isosign_signed_message> items;
  std::vector<isosign_verdict> expected;
  for (int i = 0; i < 150; ++i) {
    const SignedOrder& order = i % 2 == 0 ? first : second;
    const bool has_key = i % 7 != 0;
    const bool is_genuine = i % 3 != 0;
    keys.push_back(has_key ? order.key.get() : nullptr);
    items.push_back(order.item(is_genuine ? "order" : "other"));
    const isosign_verdict verdict =
        is_genuine ? ISOSIGN_VALID : ISOSIGN_INVALID;
    expected.push_back(has_key ? verdict : ISOSIGN_ERROR);
  }
  std::vector<isosign_result> results(items.size());
  isosign_verify_many(keys.data(), items.data(), items.size(), results.data());
  for (size_t i = 0; i < results.size(); ++i) {
    EXPECT_EQ(results[i].verdict, expected[i]) << i;
  }

  isosign_verify_many(nullptr, items.data(), items.size(), results.data());
  for (const isosign_result& result : results) {
    EXPECT_THAT(result.reason, HasCause(ISOSIGN_CAUSE_BAD_ARGUMENT, "keys"));
  }
}

TEST(CVerifyTest, ABrokenAlgorithmNeedsTheFlag) {
  const std::string pem = ReadReleased("0.1/keys/sidh-sign-p377.pem");
  EXPECT_NE(Load(pem, ISOSIGN_ALLOW_BROKEN), nullptr);
  EXPECT_THAT(LoadError(BytesOf(pem)),
              HasCause(ISOSIGN_CAUSE_BROKEN_ALGORITHM, "is broken"));
}

TEST(CVerifyTest, BadKeysAreErrors) {
  const SignedOrder order("ed25519");
  const auto bad = [](const char* part) {
    return HasCause(ISOSIGN_CAUSE_BAD_ARGUMENT, part);
  };
  EXPECT_THAT(LoadError({}), bad(""));
  EXPECT_THAT(LoadError({nullptr, 5}), bad("null pointer"));
  EXPECT_THAT(LoadError(BytesOf(order.pem), nullptr, 2), bad("flags"));
  EXPECT_THAT(LoadError(BytesOf(order.pem), "\xff"), bad("unknown algorithm"));
  EXPECT_THAT(LoadError(BytesOf(order.pem), "ecdsa-p256"), bad("ed25519"));
  EXPECT_THAT(LoadError(BytesOf(std::string(17 << 20, 'x'))), bad("16 MiB"));
  EXPECT_EQ(isosign_public_key_load({}, nullptr, 0, nullptr), nullptr);
}

TEST(CVerifyTest, BadItemsAreErrors) {
  const SignedOrder order("ecdsa-p256");
  const auto refuses = [&](auto spoil, const char* part) {
    isosign_signed_message item = order.item();
    spoil(item);
    EXPECT_THAT(Check(order.key, item).reason,
                HasCause(ISOSIGN_CAUSE_BAD_ARGUMENT, part));
  };
  constexpr int kUnknown = 99;
  refuses([](auto& item) { item.message.data = nullptr; }, "message is a null");
  refuses([](auto& item) { item.signature.data = nullptr; }, "signature is a");
  refuses([](auto& item) { item.context.size = 1; }, "context string is a");
  refuses([](auto& item) { item.digest = ISOSIGN_DIGEST_SHA256; }, "32");
  refuses(
      [&](auto& item) { std::memcpy(&item.digest, &kUnknown, sizeof(int)); },
      "digest type 99");
  refuses(
      [&](auto& item) {
        std::memcpy(&item.signature_format, &kUnknown, sizeof(int));
      },
      "format 99");
  EXPECT_EQ(isosign_verify(order.key.get(), nullptr).verdict, ISOSIGN_ERROR);
  EXPECT_EQ(Check(nullptr, order.item()).verdict, ISOSIGN_ERROR);
  EXPECT_THAT(Check(SignedOrder("chaum-p256").key, order.item()).reason,
              HasCause(ISOSIGN_CAUSE_WRONG_CALL, "undeniable"));
}

TEST(CVerifyTest, ANullKeyHasNoDescription) {
  EXPECT_EQ(isosign_public_key_algorithm(nullptr), nullptr);
  EXPECT_EQ(isosign_public_key_version(nullptr, 0), nullptr);
  EXPECT_EQ(isosign_public_key_pem(nullptr), nullptr);
  isosign_public_key_free(nullptr);
}

}  // namespace
}  // namespace isosign::capi
