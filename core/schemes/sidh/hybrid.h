// Implements a hybrid of SIDH on p751 and ECDH on BigMont, which is the curve
// y² = x³ + 624450x² + x over the same Fp (Costello, Longa and Naehrig, section
// 8). The SIDH half is broken; the other keeps the security of ECDH, which is
// not post-quantum.
//
// Each secret, key and result is that of Sidh, followed by 94 bytes for ECDH.

#ifndef ISOSIGN_CORE_SCHEMES_SIDH_HYBRID_H_
#define ISOSIGN_CORE_SCHEMES_SIDH_HYBRID_H_

#include <cstddef>
#include <string>

#include "core/schemes/sidh/sidh.h"

namespace isosign {

// One party's operations in the key exchange, which fail as those of Sidh do.
// It must outlive its tasks.
class HybridSidh {
 public:
  // Returns the shared instance for a side. `prime` must be p751.
  static absl::StatusOr<const HybridSidh*> Find(const std::string& prime,
                                                Side side);

  size_t secret_size() const;
  size_t public_key_size() const;
  size_t peer_public_key_size() const { return public_key_size(); }

  // Derives a secret. Its ECDH part is a scalar m with 0 < m < 2^748,
  // little-endian.
  Secret MakeSecret(const Secret& entropy) const;

  // Computes our public key. Its ECDH part is x([4m]G), where x(G) = 3.
  Task<Bytes> PublicKey(Secret secret) const;

  // Checks the other party's key. Its ECDH part may be any x below p, except
  // those of the points of order 2 or 4.
  Task<Verdict> Validate(Bytes peer_public_key) const;

  // Computes the shared j-invariant followed by x([4m]R), for the peer's point
  // R. The result is unhashed. Derive keys from all of it.
  Task<Secret> Agree(Secret secret, Bytes peer_public_key,
                     Validation validation = Validation::kValidate) const;

 private:
  explicit HybridSidh(const Sidh& sidh) : sidh_(sidh) {}

  // These parse and check the ECDH part of a secret and of a public key.
  absl::StatusOr<Integer> ReadScalar(const Secret& secret) const;
  absl::StatusOr<Integer> ReadX(ByteView public_key) const;

  const Sidh& sidh_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_SIDH_HYBRID_H_
