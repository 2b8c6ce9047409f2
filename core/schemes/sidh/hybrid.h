// SIDH on p751 beside ECDH on BigMont, y² = x³ + 624450x² + x over the same Fp
// (Costello, Longa and Naehrig, section 8). The SIDH half is broken; the other
// keeps the security of ECDH, which is not post-quantum.
//
// Each secret, key and result is that of Sidh, followed by 94 bytes for ECDH.

#ifndef ISOSIGN_CORE_SCHEMES_SIDH_HYBRID_H_
#define ISOSIGN_CORE_SCHEMES_SIDH_HYBRID_H_

#include <cstddef>
#include <string>

#include "core/schemes/sidh/sidh.h"

namespace isosign {

// One party's operations, with the errors of Sidh's. Its tasks need it alive.
class HybridSidh {
 public:
  // `prime` must be p751.
  static absl::StatusOr<const HybridSidh*> Find(const std::string& prime,
                                                Side side);

  size_t secret_size() const;
  size_t public_key_size() const;
  size_t peer_public_key_size() const { return public_key_size(); }

  // The ECDH part is a scalar m with 0 < m < 2^748, little-endian.
  Secret MakeSecret(const Secret& entropy) const;

  // The ECDH part is x([4m]G), where x(G) = 3.
  Task<Bytes> PublicKey(Secret secret) const;

  // The ECDH part may be any x below p but those of order 2 or 4.
  Task<Verdict> Validate(Bytes peer_public_key) const;

  // The j-invariant and x([4m]peer), unhashed. Derive keys from all of it.
  Task<Secret> Agree(Secret secret, Bytes peer_public_key,
                     Validation validation = Validation::kValidate) const;

 private:
  explicit HybridSidh(const Sidh& sidh) : sidh_(sidh) {}

  absl::StatusOr<Integer> ReadScalar(const Secret& secret) const;
  absl::StatusOr<Integer> ReadX(ByteView public_key) const;

  const Sidh& sidh_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_SIDH_HYBRID_H_
