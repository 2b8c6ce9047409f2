#include "server/keystore/master_key.h"

#include <fcntl.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <stdlib.h>

#include <array>
#include <cerrno>
#include <filesystem>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/text_file.h"
#include "core/base/check.h"
#include "core/base/openssl.h"
#include "core/base/random.h"
#include "core/base/status_macros.h"
#include "server/descriptor.h"

namespace isosign::server {
namespace {

constexpr size_t kKeySize = 32;
constexpr uint8_t kFormat = 1;
constexpr size_t kNonceSize = 12;
constexpr size_t kTagSize = 16;
constexpr size_t kHeaderSize = 1 + kNonceSize;
constexpr char kCheckLabel[] = "isosign-v1 master key check";

using Cipher = Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free>;
enum Direction { kDecrypt = 0, kEncrypt = 1 };

// With a null `out`, `in` is associated data.
void Feed(const Cipher& cipher, ByteView in, uint8_t* out) {
  int size = 0;
  ISOSIGN_CHECK(in.empty() ||
                EVP_CipherUpdate(cipher.get(), out, &size, in.data(),
                                 static_cast<int>(in.size())));
}

// Each field of the label follows its length, as eight little-endian bytes.
Cipher StartCipher(Direction direction, const Secret& key, ByteView nonce,
                   MasterKey::Label label) {
  Cipher cipher(EVP_CIPHER_CTX_new());
  ISOSIGN_CHECK(EVP_CipherInit_ex(cipher.get(), EVP_aes_256_gcm(), nullptr,
                                  key.Expose().data(), nonce.data(),
                                  direction));
  for (const ByteView field : label) {
    std::array<uint8_t, 8> length;
    for (size_t i = 0; i < length.size(); ++i) {
      length[i] = uint64_t{field.size()} >> (8 * i);
    }
    Feed(cipher, length, nullptr);
    Feed(cipher, field, nullptr);
  }
  return cipher;
}

char* Characters(Secret& text) {
  return reinterpret_cast<char*>(text.ExposeMutable().data());
}

absl::StatusOr<Secret> ReadKeyFile(const std::string& path) {
  ISOSIGN_ASSIGN_OR_RETURN(Secret file, ReadTextFile(path));
  const absl::string_view trimmed = absl::StripAsciiWhitespace(
      absl::string_view(Characters(file), file.size()));
  Secret digits(AsBytes({trimmed.data(), trimmed.size()}));
  digits.Append(Bytes{0});
  Secret key(kKeySize);
  size_t size = 0;
  if (trimmed.size() != 2 * kKeySize ||
      !OPENSSL_hexstr2buf_ex(key.ExposeMutable().data(), key.size(), &size,
                             Characters(digits), '\0') ||
      size != kKeySize) {
    return absl::FailedPreconditionError(absl::StrCat(
        path, " is not a master key, which is 64 hexadecimal digits"));
  }
  return key;
}

// The file appears whole or not at all, and never replaces another.
absl::StatusOr<Secret> CreateKeyFile(const std::string& path) {
  Secret key = FreshEntropy(kKeySize);
  Secret text(2 * kKeySize + 1);
  ISOSIGN_CHECK(OPENSSL_buf2hexstr_ex(Characters(text), text.size(), nullptr,
                                      key.Expose().data(), key.size(), '\0'));
  text.ExposeMutable().back() = '\n';

  const std::string failure = "cannot create the master key " + path;
  std::string draft = path + ".XXXXXX";
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));  // Mode 0600.
  if (!file) return absl::ErrnoToStatus(errno, failure);
  const absl::Cleanup remove_draft = [&] { unlink(draft.c_str()); };
  const Descriptor folder(
      open((std::filesystem::path(path).parent_path() / ".").c_str(),
           O_RDONLY | O_CLOEXEC));
  if (!folder ||
      std::cmp_not_equal(write(*file, Characters(text), text.size()),
                         text.size()) ||
      fsync(*file) != 0 || link(draft.c_str(), path.c_str()) != 0 ||
      fsync(*folder) != 0) {
    return absl::ErrnoToStatus(errno, failure);
  }
  return key;
}

}  // namespace

absl::StatusOr<MasterKey> MasterKey::Unlock(Store& store,
                                            const std::string& path) {
  ISOSIGN_ASSIGN_OR_RETURN(const std::optional<Bytes> check,
                           store.ReadMasterKeyCheck());
  absl::StatusOr<Secret> bytes = ReadKeyFile(path);
  if (absl::IsNotFound(bytes.status())) {
    if (check) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the master key ", path,
          " is missing; restore it, or give its path in --master-key-file"));
    }
    bytes = CreateKeyFile(path);
  }
  if (!bytes.ok()) return bytes.status();

  MasterKey key(*std::move(bytes));
  if (check && !key.Open(*check, {AsBytes(kCheckLabel)})) {
    return absl::FailedPreconditionError(absl::StrCat(
        "wrong master key: the store was not sealed under ", path));
  }
  ISOSIGN_RETURN_IF_ERROR(
      store.Upgrade(key.Seal(Secret(), {AsBytes(kCheckLabel)})));
  return key;
}

Bytes MasterKey::Seal(const Secret& plain, Label label) const {
  // Random nonces are safe for 2^32 seals (SP 800-38D, section 8.3).
  const Secret nonce = FreshEntropy(kNonceSize);
  Bytes sealed = {kFormat};
  Append(sealed, nonce.Expose());
  sealed.resize(kHeaderSize + plain.size() + kTagSize);
  uint8_t* tag = sealed.data() + kHeaderSize + plain.size();

  const Cipher cipher = StartCipher(kEncrypt, key_, nonce.Expose(), label);
  Feed(cipher, plain.Expose(), sealed.data() + kHeaderSize);
  int size = 0;
  ISOSIGN_CHECK(EVP_CipherFinal_ex(cipher.get(), tag, &size));
  ISOSIGN_CHECK(
      EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_AEAD_GET_TAG, kTagSize, tag));
  return sealed;
}

std::optional<Secret> MasterKey::Open(ByteView sealed, Label label) const {
  if (sealed.size() < kHeaderSize + kTagSize || sealed[0] != kFormat) {
    return std::nullopt;
  }
  Secret plain(sealed.size() - kHeaderSize - kTagSize);
  Bytes tag = ToBytes(sealed.last(kTagSize));

  const Cipher cipher =
      StartCipher(kDecrypt, key_, sealed.subspan(1, kNonceSize), label);
  Feed(cipher, sealed.subspan(kHeaderSize, plain.size()),
       plain.ExposeMutable().data());
  ISOSIGN_CHECK(EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_AEAD_SET_TAG,
                                    kTagSize, tag.data()));
  int size = 0;
  if (EVP_CipherFinal_ex(cipher.get(), tag.data(), &size) != 1) {
    return std::nullopt;
  }
  return plain;
}

}  // namespace isosign::server
