#include "client/pem.h"

#include <openssl/asn1.h>
#include <openssl/bio.h>
#include <openssl/err.h>
#include <openssl/pem.h>

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/check.h"
#include "core/base/openssl.h"
#include "core/base/status_macros.h"
#include "core/schemes/registry.h"

namespace isosign {
namespace {

constexpr char kStandardLabel[] = PEM_STRING_PUBLIC;
constexpr char kOwnLabel[] = "ISOSIGN PUBLIC KEY";

using Bio = Owned<BIO, BIO_free>;

std::string EncodeBlock(ByteView key) {
  const Bio bio(BIO_new(BIO_s_mem()));
  ISOSIGN_CHECK(bio && PEM_write_bio(bio.get(),
                                     IsDer(key) ? kStandardLabel : kOwnLabel,
                                     "", key.data(), key.size()) > 0);
  char* text = nullptr;
  const size_t size = BIO_get_mem_data(bio.get(), &text);
  return {text, size};
}

absl::StatusOr<Bytes> DecodeBlock(const std::string& block) {
  const Bio bio(BIO_new_mem_buf(block.data(), block.size()));
  ISOSIGN_CHECK(bio);
  char* label = nullptr;
  char* headers = nullptr;
  uint8_t* data = nullptr;
  long size = 0;
  if (PEM_read_bio(bio.get(), &label, &headers, &data, &size) != 1) {
    ERR_clear_error();
    return absl::InvalidArgumentError("the PEM block is damaged");
  }
  const std::string kind = label;
  absl::StatusOr<Bytes> key = absl::InvalidArgumentError(
      absl::StrCat("the block holds a ", absl::CHexEscape(kind), ", not a ",
                   kStandardLabel, " or an ", kOwnLabel));
  if (kind == kStandardLabel || kind == kOwnLabel) {
    key = Bytes(data, data + size);
  }
  OPENSSL_free(label);
  OPENSSL_free(headers);
  OPENSSL_clear_free(data, size);  // It may be a private key, given by mistake.
  return key;
}

// Finds the blocks and their labels, and leaves the decoding to OpenSSL.
class PemReader {
 public:
  absl::Status AddLine(absl::string_view line) {
    const bool begins = absl::StartsWith(line, "-----BEGIN");
    const bool ends = absl::StartsWith(line, "-----END");
    if (block_.empty() ? ends : begins) return Unbalanced();
    if (block_.empty() && !begins) return AddLabel(line);
    absl::StrAppend(&block_, line, "\n");
    if (ends) {
      ISOSIGN_ASSIGN_OR_RETURN(next_.encoded, DecodeBlock(block_));
      keys_.push_back(std::exchange(next_, {}));
      block_.clear();
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<PublicKey>> Finish() {
    if (!block_.empty()) return Unbalanced();
    if (keys_.empty()) {
      return absl::InvalidArgumentError(
          "no PEM block found; `isosign key public` writes a public key file");
    }
    if (next_ != PublicKey()) {
      return absl::InvalidArgumentError(
          "the file ends with a key's label but not its PEM block");
    }
    return std::move(keys_);
  }

 private:
  static absl::Status Unbalanced() {
    return absl::InvalidArgumentError(
        "a PEM block lacks its BEGIN or END line");
  }

  absl::Status AddLabel(absl::string_view line) {
    if (absl::ConsumePrefix(&line, "Key:")) {
      next_.key_name = std::string(absl::StripAsciiWhitespace(line));
    } else if (absl::ConsumePrefix(&line, "Version:") &&
               !absl::SimpleAtoi(line, &next_.version)) {
      return absl::InvalidArgumentError("the version is not a number");
    }
    return absl::OkStatus();
  }

  std::vector<PublicKey> keys_;
  PublicKey next_;
  std::string block_;
};

bool IsText(ByteView file) {
  return std::ranges::all_of(file, [](uint8_t byte) {
    return absl::ascii_isprint(byte) || absl::ascii_isspace(byte);
  });
}

// Why a file that has no PEM block is not a binary key either.
absl::Status NeitherPemNorKey(ByteView file, const absl::Status& as_key) {
  if (file.empty()) return absl::InvalidArgumentError("the file is empty");
  if (IsText(file)) {
    return absl::InvalidArgumentError(
        "no PEM block found; `isosign key public` writes a public key file, "
        "and "
        "a key in hex or base64 must be decoded first");
  }
  return absl::InvalidArgumentError(
      absl::StrCat("no PEM block found; as a binary key: ", as_key.message()));
}

}  // namespace

bool IsDer(ByteView encoded) {
  return !encoded.empty() &&
         encoded[0] == (V_ASN1_CONSTRUCTED | V_ASN1_SEQUENCE);
}

absl::StatusOr<std::string> FormatPem(std::span<const PublicKey> keys) {
  std::string text;
  for (const PublicKey& key : keys) {
    ISOSIGN_ASSIGN_OR_RETURN(const Algorithm* algorithm,
                             AlgorithmOfKey(key.encoded));
    if (!text.empty()) text += '\n';
    if (!key.key_name.empty()) {
      // Escaped, so that no name can begin a block of its own.
      absl::StrAppend(&text, "Key: ", absl::CHexEscape(key.key_name), "\n");
    }
    if (key.version != 0) {
      absl::StrAppend(&text, "Version: ", key.version, "\n");
    }
    absl::StrAppend(&text, "Algorithm: ", algorithm->info().name, " (",
                    SecurityName(algorithm->info().security), ")\n",
                    EncodeBlock(key.encoded));
  }
  return text;
}

absl::StatusOr<std::vector<PublicKey>> ParsePem(ByteView text) {
  if (text.size() > kMaxPemSize) {
    return absl::InvalidArgumentError(absl::StrCat(
        "a public key file has at most ", kMaxPemSize >> 20, " MiB"));
  }
  const std::string lines =
      absl::StrReplaceAll(ToString(text), {{"\r\n", "\n"}, {"\r", "\n"}});
  PemReader reader;
  int number = 0;
  for (absl::string_view line : absl::StrSplit(lines, '\n')) {
    ++number;
    // Joining files puts a byte order mark at the start of any line.
    line = absl::StripAsciiWhitespace(absl::StripPrefix(line, "\xEF\xBB\xBF"));
    if (line.empty()) continue;
    if (const absl::Status status = reader.AddLine(line); !status.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("line ", number, ": ", status.message()));
    }
  }
  return reader.Finish();
}

absl::StatusOr<std::vector<PublicKey>> ParsePublicKeyFile(
    ByteView file, const std::string& algorithm_name) {
  if (!algorithm_name.empty()) {
    ISOSIGN_RETURN_IF_ERROR(FindAlgorithm(algorithm_name).status());
  }
  // A bare key may start like text, but is never a whole PEM block by chance.
  // So anything less than a sound PEM file is a key if it has the length of
  // one.
  absl::StatusOr<std::vector<PublicKey>> blocks = ParsePem(file);
  if (blocks.ok() || file.size() > kMaxPemSize) return blocks;
  absl::StatusOr<IdentifiedKey> key = IdentifyPublicKey(file, algorithm_name);
  if (key.ok()) {
    return std::vector<PublicKey>{{.encoded = std::move(key->encoded)}};
  }
  const std::string text = ToString(file);
  if (absl::StrContains(text, "-----BEGIN") ||
      absl::StrContains(text, "-----END")) {
    return blocks;
  }
  return NeitherPemNorKey(file, key.status());
}

}  // namespace isosign
