// Public keys as PEM files, with a block for each version:
//
//   Key: release
//   Version: 2
//   Algorithm: ed25519 (standard)
//   -----BEGIN PUBLIC KEY-----
//
// A standard algorithm's block is a "PUBLIC KEY", which `openssl` reads. Ours
// is an "ISOSIGN PUBLIC KEY". The lines before a block are RFC 7468's
// explanatory text: they label a verdict, and never decide one.

#ifndef ISOSIGN_CORE_FORMATS_PEM_H_
#define ISOSIGN_CORE_FORMATS_PEM_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"

namespace isosign {

inline constexpr size_t kMaxPemSize = 16 << 20;

// One version of a key.
struct PublicKey {
  std::string key_name;  // Empty if unknown.
  uint32_t version = 0;  // 0 if unknown.
  Bytes encoded;         // As GetPublicKey gives it.

  bool operator==(const PublicKey&) const = default;
};

// INVALID_ARGUMENT for a key of no known algorithm. This machine need not be
// able to run the algorithm.
absl::StatusOr<std::string> FormatPem(std::span<const PublicKey> keys);

// At least one key, in the file's order. A damaged block is INVALID_ARGUMENT
// and is never skipped, since a disavowal has to cover every version.
//
// The first CERTIFICATE block gives its key, and is not checked in any way.
// Later ones are taken for its issuers, and are left out.
absl::StatusOr<std::vector<PublicKey>> ParsePem(ByteView text);

// The keys of a PEM file, or the one key of a binary file. That is a DER
// certificate, an encoded key such as DER, or a bare one if `algorithm_name` is
// not empty. Give the same name to LoadKey, which holds the PEM
// blocks to it.
absl::StatusOr<std::vector<PublicKey>> ParsePublicKeyFile(
    ByteView file, const std::string& algorithm_name);

// Whether an encoded key is a DER SubjectPublicKeyInfo, as a standard
// algorithm's is.
bool IsDer(ByteView encoded);

}  // namespace isosign

#endif  // ISOSIGN_CORE_FORMATS_PEM_H_
