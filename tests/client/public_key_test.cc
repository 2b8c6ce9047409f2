// PEM files, and offline verification against what they hold.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "client/trusted_key.h"
#include "core/formats/pem.h"
#include "tests/client/keys.h"
#include "tests/support/hex.h"

namespace isosign {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;

// RFC 8410, section 10.1.
constexpr char kRfcBlock[] =
    "-----BEGIN PUBLIC KEY-----\n"
    "MCowBQYDK2VwAyEAGb9ECWmEzf6FQbrBZ9w7lshQhqowtrbLDFw4rXAxZuE=\n"
    "-----END PUBLIC KEY-----\n";

Bytes RfcKey() {
  return FromHex(
      "302a300506032b6570032100"
      "19bf44096984cdfe8541bac167dc3b96c85086aa30b6b6cb0c5c38ad703166e1");
}

absl::StatusOr<std::vector<PublicKey>> Parse(const std::string& text) {
  return ParsePem(AsBytes(text));
}

TEST(Pem, WritesAStandardKeyAsTheRfcDoes) {
  EXPECT_EQ(FormatPem({{{"release", 2, RfcKey()}}}).value(),
            std::string("Key: release\nVersion: 2\n"
                        "Algorithm: ed25519 (standard)\n") +
                kRfcBlock);
}

TEST(Pem, ReadsAKeyWithNoLabels) {
  EXPECT_THAT(Parse(kRfcBlock).value(),
              ElementsAre(PublicKey{.encoded = RfcKey()}));
}

TEST(Pem, ALabelBelongsToOneBlock) {
  const std::string block = kRfcBlock;
  EXPECT_THAT(
      Parse("Key: a\nVersion: 7\n" + block + block).value(),
      ElementsAre(PublicKey{"a", 7, RfcKey()}, PublicKey{.encoded = RfcKey()}));
}

TEST(Pem, ANameCannotAddABlock) {
  const std::string name = std::string("a\n") + kRfcBlock;
  EXPECT_THAT(Parse(FormatPem({{{name, 1, RfcKey()}}}).value()),
              FailsWith(kInvalid, "line 1: "));
}

class TwoVersions : public ::testing::Test {
 protected:
  const std::vector<PublicKey> keys_ = {TestKey("chaum-p256", 2).key,
                                        TestKey("chaum-p256", 1).key};
  const std::string text_ = FormatPem(keys_).value();
};

TEST_F(TwoVersions, SurviveEditors) {
  EXPECT_THAT(text_, HasSubstr("-----BEGIN ISOSIGN PUBLIC KEY-----\n"));
  for (const char* line_end : {"\n", "\r\n", "\r", " \t\n", "\n\n", "\n    "}) {
    const std::string text = absl::StrReplaceAll(text_, {{"\n", line_end}});
    EXPECT_EQ(Parse(text).value(), keys_);
    EXPECT_EQ(Parse("\xEF\xBB\xBF" + text).value(), keys_);
  }
  EXPECT_EQ(Parse(text_.substr(0, text_.size() - 1)).value(), keys_);
}

TEST_F(TwoVersions, DamageNeverDropsOne) {
  for (const char* line : {"-----BEGIN", "-----END"}) {
    for (const size_t at : {text_.find(line), text_.rfind(line)}) {
      std::string text = text_;
      EXPECT_THAT(Parse(text.erase(at, 1)),
                  FailsWith(kInvalid, "BEGIN or END"));
    }
  }
  std::string text = text_;
  text[text.rfind("-----END") - 9] = '*';
  EXPECT_THAT(Parse(text), FailsWith(kInvalid, "damaged"));
  EXPECT_THAT(Parse(text_.substr(0, text_.rfind("-----BEGIN"))),
              FailsWith(kInvalid, "not its PEM block"));
}

TEST_F(TwoVersions, ABlockThatCannotBeSeenIsNotSkipped) {
  const std::string first = FormatPem({{keys_[0]}}).value();
  const std::string second = FormatPem({{keys_[1]}}).value();
  std::string utf16;
  for (const char byte : first) utf16 += {byte, '\0'};
  for (const std::string& hidden :
       {absl::StrReplaceAll(first, {{"-----", "\u2014\u2013"}}),
        absl::StrReplaceAll(first, {{"-----", "----"}}),
        absl::StrReplaceAll(first, {{"\n", "\n> "}}),
        absl::StrReplaceAll(first, {{"\n", "\n\u00a0"}}),
        absl::StrReplaceAll(first, {{"\n", " "}}), utf16}) {
    EXPECT_THAT(Parse(absl::StrCat(hidden, "\n", second)),
                FailsWith(kInvalid, "line "));
  }
  const std::string comment =
      "# " + absl::StrReplaceAll(first, {{"\n", "\n# "}});
  EXPECT_THAT(Parse(comment + "\n" + second).value(), ElementsAre(keys_[1]));
}

TEST(Pem, SaysWhatIsWrongWithOtherFiles) {
  EXPECT_THAT(Parse(""), FailsWith(kInvalid, "no PEM block"));
  EXPECT_THAT(ParsePem(RfcKey()), FailsWith(kInvalid, "no PEM block"));
  EXPECT_THAT(Parse(absl::StrReplaceAll(kRfcBlock, {{"PUBLIC", "PRIVATE"}})),
              FailsWith(kInvalid, "holds a PRIVATE KEY"));
  EXPECT_THAT(Parse(std::string("\nVersion: two\n") + kRfcBlock),
              FailsWith(kInvalid, "line 2: the version"));
  EXPECT_THAT(ParsePem(Bytes(kMaxPemSize + 1)), FailsWith(kInvalid, "16 MiB"));
}

TEST(PublicKeyFile, IsPemOrDerOrWithANameBare) {
  const Bytes der = RfcKey();
  const ByteView bare = ByteView(der).last(32);
  for (const ByteView file : {AsBytes(kRfcBlock), ByteView(der), bare}) {
    EXPECT_THAT(ParsePublicKeyFile(file, "ed25519").value(),
                ElementsAre(PublicKey{.encoded = der}));
  }
  EXPECT_THAT(ParsePublicKeyFile(der, "").value(),
              ElementsAre(PublicKey{.encoded = der}));
  EXPECT_THAT(ParsePublicKeyFile(bare, ""),
              FailsWith(kInvalid, "name its algorithm"));
}

TEST(PublicKeyFile, ABareKeyMayLookLikeText) {
  const std::string bare = "-----BEGIN PUBLIC KEY-----\nMCowB";
  const Bytes encoded =
      ParsePublicKeyFile(AsBytes(bare), "ed25519").value().front().encoded;
  EXPECT_EQ(ToString(ByteView(encoded).subspan(12)), bare);
}

TEST(PublicKeyFile, PemOfABareKeysLengthIsStillPem) {
  std::string pem = kRfcBlock;
  pem.resize(156, '\n');
  EXPECT_THAT(ParsePublicKeyFile(AsBytes(pem), "isopok-p434-ed25519").value(),
              ElementsAre(PublicKey{.encoded = RfcKey()}));
}

TEST(PublicKeyFile, SaysWhatIsWrong) {
  const auto parse = [](const std::string& file) {
    return ParsePublicKeyFile(AsBytes(file), "ed25519");
  };
  EXPECT_THAT(parse(""), FailsWith(kInvalid, "empty"));
  EXPECT_THAT(parse(Hex(RfcKey())), FailsWith(kInvalid, "hex or base64"));
  EXPECT_THAT(parse(std::string(33, '\x80')),
              FailsWith(kInvalid, "it has 33 bytes, not 32"));
  EXPECT_THAT(parse(std::string(kRfcBlock, 70)),
              FailsWith(kInvalid, "BEGIN or END"));
  EXPECT_THAT(ParsePublicKeyFile(AsBytes(kRfcBlock), "ed448"),
              FailsWith(kInvalid, "unknown algorithm"));
}

TEST(TrustedKey, TakesABareKeyWithItsAlgorithmsName) {
  const TestKey signer("ed25519", 1);
  PublicKey bare = signer.key;
  bare.encoded = ToBytes(ByteView(signer.key.encoded).last(32));
  const TrustedKey key =
      TrustedKey::LoadAs(TestEngine(), "ed25519", {bare}).value();
  const Statement statement = signer.About("a");
  const KeyVerdict result =
      key.Verify(statement, signer.Sign(statement)).value();
  EXPECT_TRUE(result.verdict.valid());
  EXPECT_EQ(*result.key, signer.key);

  EXPECT_THAT(TrustedKey::Load(TestEngine(), {bare}),
              FailsWith(kInvalid, "name its algorithm"));
  EXPECT_THAT(TrustedKey::LoadAs(TestEngine(), "ecdsa-p256", {signer.key}),
              FailsWith(kInvalid, "names ed25519, not ecdsa-p256"));
}

TEST(TrustedKey, AnyOneVersionVerifies) {
  const TestKey older("ed25519", 1);
  const TestKey newer("ed25519", 2);
  const TrustedKey key =
      TrustedKey::Load(TestEngine(), {newer.key, older.key}).value();
  const Statement statement = older.About("a");
  for (const TestKey* signer : {&older, &newer}) {
    const KeyVerdict result =
        key.Verify(statement, signer->Sign(statement)).value();
    EXPECT_TRUE(result.verdict.valid());
    EXPECT_EQ(*result.key, signer->key);
  }
  const KeyVerdict result =
      key.Verify(older.About("b"), older.Sign(statement)).value();
  EXPECT_FALSE(result.verdict.valid());
  EXPECT_EQ(result.key, nullptr);
}

TEST(TrustedKey, RefusesWhatIsNotOneSoundKey) {
  const PublicKey ecdsa = TestKey("ecdsa-p256", 1).key;
  EXPECT_THAT(TrustedKey::Load(TestEngine(), {}),
              FailsWith(kInvalid, "no public key"));
  EXPECT_THAT(TrustedKey::Load(TestEngine(), {ecdsa, {.encoded = RfcKey()}}),
              FailsWith(kInvalid, "ecdsa-p256 and ed25519"));
  PublicKey off_curve = ecdsa;
  off_curve.encoded.back() ^= 1;
  EXPECT_THAT(TrustedKey::Load(TestEngine(), {ecdsa, off_curve}),
              FailsWith(kInvalid, "public key"));
}

}  // namespace
}  // namespace isosign
