#include "core/schemes/private_key.h"

#include <optional>

#include "core/base/hash.h"
#include "core/field/element.h"

namespace isosign {

Integer SamplePrivateKey(const EnvelopedAlgorithm& algorithm,
                         const Prime& prime, int ell, const Secret& entropy) {
  const Secret random =
      Xof(algorithm.info().name, "key").Add(entropy).FinishSecret(kSampleSize);
  return SampleBelow(prime.Order(ell), random.Expose());
}

absl::StatusOr<Integer> ReadPrivateKey(const EnvelopedAlgorithm& algorithm,
                                       const Prime& prime, int ell,
                                       const Secret& private_key) {
  ByteReader reader(private_key.Expose());
  const std::optional<Integer> secret = ReadScalar(prime, ell, reader);
  if (!secret || reader.remaining() != 0) return algorithm.BadPrivateKey();
  return *secret;
}

}  // namespace isosign
