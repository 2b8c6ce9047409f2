#include "core/verify/signature_format.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formats/ecdsa_format.h"

namespace isosign {

absl::Status CheckHasFormat(const AlgorithmInfo& algorithm,
                            SignatureFormat format) {
  if (format == SignatureFormat::kDefault) return absl::OkStatus();
  if (format != SignatureFormat::kDer && format != SignatureFormat::kP1363) {
    return absl::InvalidArgumentError(absl::StrCat(
        "there is no signature format ", static_cast<int32_t>(format)));
  }
  if (P1363Size(algorithm)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("a signature format is for ECDSA, but the key's algorithm "
                   "is ",
                   algorithm.name));
}

Bytes ConvertToFormat(const AlgorithmInfo& algorithm, SignatureFormat format,
                      Bytes signature) {
  if (format != SignatureFormat::kP1363) return signature;
  return DerToP1363(signature, P1363Size(algorithm).value()).value();
}

Task<Verdict> VerifyInFormat(const AlgorithmInfo& algorithm,
                             const Verifier& verifier, SignatureFormat format,
                             Statement statement, Bytes signature) {
  if (format == SignatureFormat::kP1363) {
    const size_t size = P1363Size(algorithm).value();
    if (signature.size() != size) {
      co_return Verdict::Invalid(
          absl::StrCat("a p1363 signature of ", algorithm.name, " has ", size,
                       " bytes, not ", signature.size()));
    }
    signature = P1363ToDer(signature);
  }
  co_return co_await verifier.Verify(std::move(statement),
                                     std::move(signature));
}

}  // namespace isosign
