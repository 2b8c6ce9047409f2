// What an algorithm is, and how far it can be trusted.

#ifndef ISOSIGN_CORE_SCHEMES_INFO_H_
#define ISOSIGN_CORE_SCHEMES_INFO_H_

#include <cstddef>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "core/base/hash.h"

namespace isosign {

enum class Kind { kSignature, kUndeniable };

enum class Security { kStandard, kExperimental, kBroken };

// "standard", "experimental" or "broken".
const char* SecurityName(Security security);

struct AlgorithmInfo {
  std::string name;
  Kind kind = Kind::kSignature;
  Security security = Security::kBroken;
  // What is known of its security, in a phrase.
  std::string security_note;
  // The digest that it signs; none if it signs the message itself.
  std::optional<DigestKind> digest;
  bool binds_context = false;
  size_t max_public_key_size = 0;
  size_t max_signature_size = 0;
};

// The note of every scheme that publishes images of torsion points.
inline constexpr char kSidhAttackNote[] =
    "the 2022 attacks on SIDH recover the private key from the public key";

// FAILED_PRECONDITION for a broken algorithm unless `allow_broken`. The error
// says why, and names the flag.
absl::Status CheckAllowed(const AlgorithmInfo& algorithm, bool allow_broken);

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_INFO_H_
