#include "tests/sqisign/records.h"

#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <utility>

#include "core/base/check.h"
#include "core/base/openssl.h"
#include "tests/support/hex.h"
#include "tests/support/values.h"

namespace isosign::testing {
namespace {

// The AES-256 CTR-DRBG of NIST's known-answer tests, for outputs of 48 bytes.
class KnownAnswerGenerator {
 public:
  explicit KnownAnswerGenerator(ByteView seed) {
    state_ = NextBlocks();
    for (size_t i = 0; i < state_.size(); ++i) state_[i] ^= seed[i];
  }

  Secret Next() {
    const Blocks output = NextBlocks();
    state_ = NextBlocks();
    return Secret(output);
  }

 private:
  using Blocks = std::array<uint8_t, 48>;
  static constexpr size_t kKeySize = 32;
  static constexpr size_t kBlockSize = 16;

  // Encrypts the counter's next three values.
  Blocks NextBlocks() {
    const Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> aes(EVP_CIPHER_CTX_new());
    ISOSIGN_CHECK(
        EVP_EncryptInit(aes.get(), EVP_aes_256_ecb(), state_.data(), nullptr));
    Blocks out;
    for (size_t at = 0; at < out.size(); at += kBlockSize) {
      size_t digit = state_.size() - 1;
      while (++state_[digit] == 0 && digit > kKeySize) --digit;
      int written = 0;
      ISOSIGN_CHECK(EVP_EncryptUpdate(aes.get(), &out[at], &written,
                                      &state_[kKeySize], kBlockSize));
    }
    return out;
  }

  // The key, and then the big-endian counter.
  Blocks state_ = {};
};

// Each line of the file as what stands before and after its " = ", if it has
// one.
std::vector<std::pair<std::string, std::string>> ReadLines(
    const std::string& name) {
  std::ifstream file(std::filesystem::path(std::getenv("ISOSIGN_VECTORS")) /
                     "sqisign" / name);
  ISOSIGN_CHECK(file.is_open());
  std::vector<std::pair<std::string, std::string>> lines;
  for (std::string line; std::getline(file, line);) {
    const size_t at = std::min(line.find(" = "), line.size());
    lines.emplace_back(line.substr(0, at),
                       line.substr(std::min(at + 3, line.size())));
  }
  return lines;
}

}  // namespace

bool HaveVectors() { return std::getenv("ISOSIGN_VECTORS") != nullptr; }

std::vector<Record> ReadRecords(const sqisign::Parameters& parameters) {
  std::vector<Record> records;
  for (const auto& [name, value] :
       ReadLines(std::string(parameters.prime.name) + ".rsp")) {
    if (name == "seed") {
      KnownAnswerGenerator generator(FromHex(value));
      records.push_back(
          {.key_seed = generator.Next(), .sign_seed = generator.Next()});
    }
    if (name == "msg") records.back().message = FromHex(value);
    if (name == "pk") records.back().public_key = FromHex(value);
    if (name == "sk") records.back().secret_key = FromHex(value);
    if (name == "sm") {
      records.back().signature =
          FromHex(value.substr(0, 2 * parameters.signature_size()));
    }
  }
  ISOSIGN_CHECK(!records.empty());
  return records;
}

NamedValues::NamedValues(const std::string& file, const std::string& heading) {
  bool inside = false;
  for (const auto& [name, value] : ReadLines(file)) {
    if (name.starts_with('[')) inside = name == "[" + heading + "]";
    if (inside) values_[name] = value;
  }
}

Integer NamedValues::Number(const std::string& name) const {
  return IntegerFromHex(values_.at(name).substr(2));
}

}  // namespace isosign::testing
