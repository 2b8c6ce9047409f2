// Making, listing and rotating keys, and what the store keeps or refuses.

#include <filesystem>
#include <fstream>
#include <future>
#include <set>
#include <vector>

#include "common/text_file.h"
#include "core/schemes/registry.h"
#include "server/keystore/sealing/key.h"
#include "server/keystore/sql/sqlite.h"
#include "tests/server/rpc_fixture.h"

namespace isosign::server {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class KeysTest : public RpcTest {
 protected:
  absl::StatusOr<v1::ListKeysResponse> List(uint32_t size,
                                            const std::string& token) {
    v1::ListKeysRequest request;
    request.set_page_size(size);
    request.set_page_token(token);
    return Invoke(*keys_, &Keys::ListKeys, request);
  }

  std::string Path(const char* name) { return server_.data_dir() / name; }

  void Tamper(const std::string& sql) {
    server_.Stop();
    ASSERT_EQ(OpenSqlite(Path("keys.db")).value()->RunScript(sql),
              absl::OkStatus());
  }

  void ExpectRefusedUntouched(Code code, const char* cause) {
    const auto snapshot = [this] {
      std::set<std::pair<std::string, Bytes>> files;
      for (const auto& entry : fs::directory_iterator(Path("."))) {
        files.emplace(entry.path(),
                      ToBytes(ReadTextFile(entry.path()).value().Expose()));
      }
      return files;
    };
    const auto before = snapshot();
    EXPECT_THAT(server_.Restart(), Fails(code, cause));
    EXPECT_TRUE(snapshot() == before);
  }
};

TEST_F(KeysTest, ANewKeyDescribesItself) {
  const v1::Key key = Create("team/a-1.x_", "ed25519").value().key();
  EXPECT_EQ(key.algorithm(), "ed25519");
  EXPECT_EQ(key.security_status(), v1::SECURITY_STATUS_STANDARD);
  EXPECT_EQ(key.current_version(), 1);
  EXPECT_NEAR(key.create_time().seconds(), std::time(nullptr), 600);
  ASSERT_EQ(key.versions_size(), 1);
  EXPECT_EQ(ToBytes(key.versions(0).fingerprint()),
            Fingerprint(AsBytes(PublicKey(key.name()))));

  v1::GetKeyRequest request;
  request.set_key_name(key.name());
  EXPECT_EQ(Invoke(*keys_, &Keys::GetKey, request).value().key().DebugString(),
            key.DebugString());
}

TEST_F(KeysTest, NoAlgorithmMeansTheDefault) {
  EXPECT_EQ(Create("k", "").value().key().algorithm(),
            DefaultAlgorithm().info().name);
}

TEST_F(KeysTest, ATakenNameKeepsItsKey) {
  ASSERT_TRUE(Create("k", "ed25519").ok());
  const std::string public_key = PublicKey("k");
  EXPECT_THAT(Create("k", "chaum-p256"), Fails(Code::kAlreadyExists, "'k'"));
  Restart();
  EXPECT_EQ(PublicKey("k"), public_key);
}

TEST_F(KeysTest, BadNamesAndAlgorithmsAreRefused) {
  for (const std::string& name :
       {std::string(), std::string(129, 'a'), std::string("a\0b", 3),
        std::string("a b"), std::string("-a"), std::string("é"),
        std::string("x'; DROP TABLE keys; --")}) {
    EXPECT_THAT(Create(name, "ed25519"),
                Fails(Code::kInvalidArgument, "key name"));
  }
  EXPECT_TRUE(Create(std::string(128, 'a'), "ed25519").ok());
  EXPECT_THAT(Create("k", "rsa"), Fails(Code::kInvalidArgument, "ed25519"));
  EXPECT_THAT(Create("k", std::string(100000, 'x')),
              Fails(Code::kInvalidArgument, "algorithm"));
}

TEST_F(KeysTest, PagesCoverEveryKeyOnceInOrder) {
  for (const char* name : {"d", "B", "a", "c"}) {
    ASSERT_TRUE(Create(name, "ed25519").ok());
  }
  std::vector<std::string> pages;
  std::string token;
  do {
    const v1::ListKeysResponse page = List(2, token).value();
    pages.emplace_back();
    for (const v1::Key& key : page.keys()) {
      pages.back() += key.name();
      EXPECT_EQ(key.security_status(), v1::SECURITY_STATUS_STANDARD);
    }
    token = page.next_page_token();
  } while (!token.empty());
  EXPECT_THAT(pages, ElementsAre("Ba", "cd"));
  EXPECT_EQ(List(0, "").value().keys_size(), 4);
  EXPECT_EQ(List(UINT32_MAX, "").value().keys_size(), 4);
  EXPECT_THAT(List(0, "' OR 1"), Fails(Code::kInvalidArgument, "page token"));
}

TEST_F(KeysTest, ARetriedRotationHappensOnce) {
  ASSERT_TRUE(Create("k", "ed25519").ok());
  EXPECT_EQ(Sign(SignRequest("k", "m")).value().key_version(), 1);
  EXPECT_EQ(Rotate("k", 1).value().key().current_version(), 2);
  EXPECT_THAT(Rotate("k", 1), Fails(Code::kAborted, "is 2, not 1"));
  EXPECT_EQ(Sign(SignRequest("k", "m")).value().key_version(), 2);
  EXPECT_THAT(Rotate("other"), Fails(Code::kNotFound, "'other'"));

  const auto all = PublicKeys("k", 0, /*all=*/true).value().public_keys();
  ASSERT_EQ(all.size(), 2);
  EXPECT_EQ(all[0].public_key(), PublicKey("k", 1));
  EXPECT_EQ(all[1].public_key(), PublicKey("k"));
  EXPECT_NE(all[0].public_key(), all[1].public_key());
  EXPECT_THAT(PublicKeys("k", 3), Fails(Code::kNotFound, "no version 3"));
  EXPECT_THAT(PublicKeys("k", 1, true), Fails(Code::kInvalidArgument, "both"));
}

TEST_F(KeysTest, RacingRotationsEachGetAVersionUnlessTheyExpectOne) {
  ASSERT_TRUE(Create("k", "ed25519").ok());
  const auto race = [this](uint32_t expected) {
    std::vector<std::future<bool>> calls(8);
    for (auto& call : calls) {
      call = std::async([=, this] { return Rotate("k", expected).ok(); });
    }
    return std::ranges::count_if(calls, [](auto& call) { return call.get(); });
  };
  EXPECT_EQ(race(1), 1);
  EXPECT_EQ(race(0), 8);
  EXPECT_EQ(Sign(SignRequest("k", "m")).value().key_version(), 10);
}

TEST_F(KeysTest, HeavyVersionsAreBoundedAndAllVerify) {
  ASSERT_TRUE(Create("k", "ed25519").ok());
  const std::string first = Signature("k", "m");
  for (uint32_t version = 1; version < kMaxVersions; ++version) {
    ASSERT_TRUE(Rotate("k", version).ok());
  }
  EXPECT_THAT(Rotate("k"), Fails(Code::kFailedPrecondition, "512 versions"));
  EXPECT_EQ(Verify(VerifyRequest("k", "m", first)).value().key_version(), 1);
}

TEST_F(KeysTest, KeysSurviveARestartInPrivateFiles) {
  ASSERT_TRUE(Create("k", "ed25519").ok());
  const std::string signature = Signature("k", "m");
  Restart();
  EXPECT_EQ(Signature("k", "m"), signature);
  for (const char* file : {"master.key", "keys.db"}) {
    EXPECT_EQ(fs::status(Path(file)).permissions(),
              fs::perms::owner_read | fs::perms::owner_write);
  }
}

TEST_F(KeysTest, AWrongOrMissingMasterKeyChangesNothing) {
  ASSERT_TRUE(Create("k", "ed25519").ok());
  const std::string signature = Signature("k", "m");
  const std::string digits =
      ToString(ReadTextFile(Path("master.key")).value().Expose().first(64));

  fs::remove(Path("master.key"));
  ExpectRefusedUntouched(Code::kFailedPrecondition, "master.key is missing");
  std::ofstream(Path("master.key")) << std::string(64, '0');
  ExpectRefusedUntouched(Code::kFailedPrecondition, "wrong master key");
  for (const std::string& text :
       {std::string(), digits.substr(2), std::string(64, 'x')}) {
    std::ofstream(Path("master.key")) << text;
    ExpectRefusedUntouched(Code::kFailedPrecondition, "64 hexadecimal digits");
  }

  std::ofstream(Path("secret")) << "\xef\xbb\xbf\r\n" << digits << " \r\n\r\n";
  Restart([&](Options& options) { options.master_key_file = Path("secret"); });
  EXPECT_EQ(Signature("k", "m"), signature);
}

TEST_F(KeysTest, AStoreThatIsNotOursToUseIsRefusedUntouched) {
  EXPECT_THAT(OpenSqlite(Path("keys.db")),
              Fails(Code::kFailedPrecondition, "in use by another server"));
  Tamper("DELETE FROM store");
  ExpectRefusedUntouched(Code::kDataLoss, "damaged");
  Tamper("PRAGMA user_version = 1000");
  ExpectRefusedUntouched(Code::kFailedPrecondition, "newer release");
  Tamper("PRAGMA application_id = 0");
  ExpectRefusedUntouched(Code::kFailedPrecondition, "not an isosign key store");
  std::ofstream(Path("keys.db")) << std::string(4096, 'x');
  ExpectRefusedUntouched(Code::kDataLoss, "not a database");
}

class DamageTest : public KeysTest,
                   public testing::WithParamInterface<const char*> {};

TEST_P(DamageTest, FailsThatKeyAlone) {
  for (const char* name : {"a", "b"}) {
    ASSERT_TRUE(Create(name, "ed25519").ok());
    ASSERT_TRUE(Rotate(name).ok());
  }
  Tamper(std::string(GetParam()) + " name = 'a'");
  Restart();
  const auto damaged = Fails(Code::kDataLoss, "'a' is damaged");
  EXPECT_THAT(Sign(SignRequest("a", "m")), damaged);
  EXPECT_THAT(Verify(VerifyRequest("a", "m", "s")), damaged);
  EXPECT_THAT(PublicKeys("a", 0), damaged);
  EXPECT_TRUE(Sign(SignRequest("b", "m")).ok());
  EXPECT_EQ(List(0, "").value().keys_size(), 2);
}

INSTANTIATE_TEST_SUITE_P(
    Rows, DamageTest,
    testing::Values(
        "UPDATE key_versions SET sealed_private_key = x'' WHERE",
        "UPDATE key_versions SET public_key = (SELECT public_key FROM "
        "key_versions WHERE name = 'b') WHERE",
        "UPDATE key_versions AS k SET (public_key, sealed_private_key) = "
        "(SELECT public_key, sealed_private_key FROM key_versions WHERE "
        "name = 'b' AND version = k.version) WHERE",
        "UPDATE key_versions SET (public_key, sealed_private_key) = "
        "(SELECT public_key, sealed_private_key FROM key_versions WHERE "
        "name = 'a' AND version = 1) WHERE",
        "UPDATE keys SET algorithm = 'chaum-p256' WHERE",
        "UPDATE keys SET current_version = 1 WHERE",
        "DELETE FROM key_versions WHERE version = 1 AND",
        "DELETE FROM key_versions WHERE version = 2 AND",
        "DELETE FROM key_versions WHERE"));

}  // namespace
}  // namespace isosign::server
