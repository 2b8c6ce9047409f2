#include "server/keystore/sealing/master_key.h"

#include <fcntl.h>
#include <openssl/crypto.h>
#include <stdlib.h>

#include <cerrno>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/descriptor.h"
#include "common/text_file.h"
#include "core/base/check.h"
#include "core/base/hash.h"
#include "core/base/random.h"
#include "core/base/status_macros.h"
#include "server/keystore/sealing/seal.h"

namespace isosign::server {
namespace {

constexpr size_t kMaxKeys = 16;

char* Characters(Secret& text) {
  return reinterpret_cast<char*>(text.ExposeMutable().data());
}

std::optional<MasterKey> Parse(absl::string_view word) {
  Secret digits(AsBytes({word.data(), word.size()}));
  digits.Append(Bytes{0});
  Secret key(kSealingKeySize);
  size_t size = 0;
  if (word.size() != 2 * kSealingKeySize ||
      !OPENSSL_hexstr2buf_ex(key.ExposeMutable().data(), key.size(), &size,
                             Characters(digits), '\0') ||
      size != kSealingKeySize) {
    return std::nullopt;
  }
  Digester digester(DigestKind::kSha256);
  digester.Update(AsBytes("isosign-v1 master key id"));
  digester.Update(key.Expose());
  Bytes id = digester.Finish();
  id.resize(kMasterKeyIdSize);
  return MasterKey{std::move(key), std::move(id)};
}

}  // namespace

absl::StatusOr<std::vector<MasterKey>> ReadMasterKeys(const std::string& path) {
  absl::StatusOr<Secret> file = RereadTextFile(path);
  if (absl::IsNotFound(file.status())) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the master key ", path,
        " is missing; restore it, or give its path in --master-key-file"));
  }
  if (!file.ok()) return absl::FailedPreconditionError(file.status().message());

  const auto malformed = [&] {
    return ExplainParseError(
        path, file->Expose(),
        absl::FailedPreconditionError(absl::StrCat(
            path, " must hold from 1 to ", kMaxKeys,
            " master keys, each a line of 64 hexadecimal digits")));
  };
  std::vector<MasterKey> keys;
  for (const absl::string_view word :
       absl::StrSplit(absl::string_view(Characters(*file), file->size()),
                      absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty())) {
    std::optional<MasterKey> key = Parse(word);
    if (!key || keys.size() == kMaxKeys) return malformed();
    keys.push_back(*std::move(key));
  }
  if (keys.empty()) return malformed();
  return keys;
}

absl::Status CreateMasterKeyFile(const std::string& path) {
  const Secret key = FreshEntropy(kSealingKeySize);
  Secret text(2 * kSealingKeySize + 1);
  ISOSIGN_CHECK(OPENSSL_buf2hexstr_ex(Characters(text), text.size(), nullptr,
                                      key.Expose().data(), key.size(), '\0'));
  text.ExposeMutable().back() = '\n';

  const std::string failure = "cannot create the master key " + path;
  std::string draft = path + ".XXXXXX";
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));  // Mode 0600.
  if (!file) return absl::ErrnoToStatus(errno, failure);
  const absl::Cleanup remove_draft = [&] { unlink(draft.c_str()); };
  if (!WriteAll(file, text.Expose()) || fsync(*file) != 0 ||
      link(draft.c_str(), path.c_str()) != 0) {
    return absl::ErrnoToStatus(errno, failure);
  }
  return absl::OkStatus();
}

absl::StatusOr<MasterKey> TakeFirstMasterKey(const std::string& path) {
  ISOSIGN_ASSIGN_OR_RETURN(std::vector<MasterKey> keys, ReadMasterKeys(path));
  std::error_code error;
  if (std::filesystem::is_regular_file(path, error) &&
      (!Sync(path) || !Sync(std::filesystem::path(path).parent_path() / "."))) {
    return absl::ErrnoToStatus(errno, "cannot sync " + path);
  }
  return std::move(keys.front());
}

}  // namespace isosign::server
