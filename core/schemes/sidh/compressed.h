// SIDH with compressed public keys (Zanon et al., 2018): a curve, three scalars
// and a bit. Secrets and shared secrets are those of Sidh, and it is as broken.
// docs/specifications/compression.md has the bytes.

#ifndef ISOSIGN_CORE_SCHEMES_SIDH_COMPRESSED_H_
#define ISOSIGN_CORE_SCHEMES_SIDH_COMPRESSED_H_

#include <cstddef>
#include <memory>
#include <string>

#include "core/schemes/sidh/sidh.h"

namespace isosign {

// One party's operations. Its tasks need it alive.
class CompressedSidh {
 public:
  // `prime` is p434, p503, p610 or p751.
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

  // INVALID_ARGUMENT for a secret of the wrong size or with spare bits set.
  batch::Task<Bytes> PublicKey(Secret secret) const;

  // Checks a key that the other party made, as Sidh does. Any bytes get a
  // verdict, whose reason names the check that failed.
  batch::Task<Verdict> Validate(Bytes peer_public_key) const;

  // The shared j-invariant, unhashed. INVALID_ARGUMENT also for a key that is
  // malformed, names no basis or fails validation.
  batch::Task<Secret> Agree(
      Secret secret, Bytes peer_public_key,
      Validation validation = Validation::kValidate) const;

 private:
  struct Steps;
  struct Peer;

  // Fills in `peer` if the key is valid.
  batch::Task<Verdict> Load(ByteView key, Validation validation,
                            Peer& peer) const;

  const Sidh& plain_;
  std::unique_ptr<const Steps> steps_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_SIDH_COMPRESSED_H_
