// Signs and verifies in the signature format that a caller chose. The schemes
// themselves know only their default format.

#ifndef ISOSIGN_CORE_VERIFY_SIGNATURE_FORMAT_H_
#define ISOSIGN_CORE_VERIFY_SIGNATURE_FORMAT_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "core/schemes/algorithm.h"

namespace isosign {

// How a signature is written. Only ECDSA has a choice, and its default is DER.
// The numbers are those of SignatureFormat in signer_service.proto.
enum class SignatureFormat : int32_t { kDefault = 0, kDer = 1, kP1363 = 2 };

// Returns INVALID_ARGUMENT unless the algorithm has this format. `format` may
// hold any number that a caller sent.
absl::Status CheckHasFormat(const AlgorithmInfo& algorithm,
                            SignatureFormat format);

// Converts a signature that a Signer has just made. CheckHasFormat must have
// passed.
Bytes ConvertToFormat(const AlgorithmInfo& algorithm, SignatureFormat format,
                      Bytes signature);

// Does what Verifier::Verify does, for a signature that must be in `format`.
// CheckHasFormat must have passed.
Task<Verdict> VerifyInFormat(const AlgorithmInfo& algorithm,
                             const Verifier& verifier, SignatureFormat format,
                             Statement statement, Bytes signature);

}  // namespace isosign

#endif  // ISOSIGN_CORE_VERIFY_SIGNATURE_FORMAT_H_
