// Implements SIDH with compressed public keys (Zanon et al., 2018). A key is a
// curve, the index of a subgroup, and two scalars. Secrets and shared secrets
// are the same as in Sidh, and the scheme is just as broken.
// docs/specifications/compression.md has the bytes.

#ifndef ISOSIGN_CORE_SCHEMES_SIDH_COMPRESSED_H_
#define ISOSIGN_CORE_SCHEMES_SIDH_COMPRESSED_H_

#include <cstddef>
#include <memory>
#include <string>

#include "core/schemes/sidh/sidh.h"

namespace isosign {

// One party's operations in the key exchange. It must outlive its tasks.
class CompressedSidh {
 public:
  // Returns the shared instance for a prime and side. `prime` is p434, p503,
  // p610 or p751.
  static absl::StatusOr<const CompressedSidh*> Find(const std::string& prime,
                                                    Side side);

  // `plain` must outlive this.
  explicit CompressedSidh(const Sidh& plain);
  ~CompressedSidh();

  size_t secret_size() const { return plain_.secret_size(); }
  // The two sides' keys may differ in size.
  size_t public_key_size() const;
  size_t peer_public_key_size() const;

  Secret MakeSecret(const Secret& entropy) const {
    return plain_.MakeSecret(entropy);
  }

  // Computes our compressed public key. Fails with INVALID_ARGUMENT for a
  // secret of the wrong size or with spare bits set.
  batch::Task<Bytes> PublicKey(Secret secret) const;

  // Checks a key that the other party made, as Sidh does. Any bytes get a
  // verdict, whose reason names the check that failed.
  batch::Task<Verdict> Validate(Bytes peer_public_key) const;

  // Computes the shared j-invariant, unhashed. Fails with INVALID_ARGUMENT for
  // a bad secret, and for a key that is malformed, has a curve with no basis,
  // or fails validation.
  batch::Task<Secret> Agree(
      Secret secret, Bytes peer_public_key,
      Validation validation = Validation::kValidate) const;

 private:
  struct Steps;
  struct Peer;

  // Parses and checks the other party's key, and finds its curve's basis.
  // `peer` holds the result if the verdict is valid.
  batch::Task<Verdict> Load(ByteView key, Validation validation,
                            Peer& peer) const;

  const Sidh& plain_;
  std::unique_ptr<const Steps> steps_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_SIDH_COMPRESSED_H_
