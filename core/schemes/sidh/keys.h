// SIDH key pairs, which every scheme of the papers builds on: a secret kernel
// P + [k]Q on E0, and the image under its isogeny of a basis of other torsion.

#ifndef ISOSIGN_CORE_SCHEMES_SIDH_KEYS_H_
#define ISOSIGN_CORE_SCHEMES_SIDH_KEYS_H_

#include <optional>

#include "core/batch/step.h"
#include "core/curve/basis.h"
#include "core/schemes/envelope.h"

namespace isosign {

// Its tasks need it alive.
class SidhKeys {
 public:
  // For `secret_ell` 2 or 3, with the basis of the other. Made at first use.
  static const SidhKeys& Of(const Prime& prime, int secret_ell);

  // The kernel has order ℓ^e for ℓ = `secret_ell`, and the basis is that of
  // `image_ell`.
  SidhKeys(const Prime& prime, int secret_ell, int image_ell);

  batch::Work image_cost() const { return image_.work(); }

  // x(P + [k]Q).
  Task<Element> Kernel(Integer secret) const;
  Task<StoredBasis> Image(Integer secret) const;
  // Nothing unless the points are a basis as IsTorsionBasis wants it.
  Task<std::optional<CurveWithBasis>> Check(StoredBasis image) const;

  // For a signature scheme whose public key is the image.
  Task<KeyPair> Generate(const EnvelopedAlgorithm& algorithm,
                         Secret entropy) const;
  absl::StatusOr<Integer> ReadPrivateKey(const EnvelopedAlgorithm& algorithm,
                                         const Secret& private_key) const;
  Task<CurveWithBasis> LoadPublicKey(const EnvelopedAlgorithm& algorithm,
                                     Bytes public_key) const;

 private:
  struct KernelRound {
    Integer secret;
    Element x;
  };
  struct ImageRound {
    Integer secret;
    StoredBasis image;
  };

  void RunKernel(const batch::Batch<KernelRound>& batch) const;
  void RunImage(const batch::Batch<ImageRound>& batch) const;
  void RunCheck(const batch::Batch<CurveWithBasis>& batch) const;

  const Prime& prime_;
  int secret_ell_;
  int image_ell_;
  batch::Step<KernelRound> kernel_;
  batch::Step<ImageRound> image_;
  batch::Step<CurveWithBasis> check_;
};

// Makes the three points affine, and fails a round where one is the identity.
template <class Round>
AffineBasis Normalize(const batch::Batch<Round>& batch, const Basis& basis) {
  auto [p, q, difference] =
      batch.Divide(X(basis.p), X(basis.q), X(basis.difference));
  return {std::move(p), std::move(q), std::move(difference)};
}

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_SIDH_KEYS_H_
