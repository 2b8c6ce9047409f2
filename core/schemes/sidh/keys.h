// Computes and checks SIDH key pairs, on which the key exchange, Yoo's
// signature, SIDH-sign and SIUS are built. The private key is the scalar k of a
// kernel P + [k]Q on E0. The public key is the image, under the isogeny with
// that kernel, of a torsion basis for another prime ℓ.

#ifndef ISOSIGN_CORE_SCHEMES_SIDH_KEYS_H_
#define ISOSIGN_CORE_SCHEMES_SIDH_KEYS_H_

#include <optional>

#include "core/batch/step.h"
#include "core/curve/basis.h"
#include "core/schemes/envelope.h"

namespace isosign {

// The operations on keys for one prime and one choice of torsion. It must
// outlive its tasks.
class SidhKeys {
 public:
  // Returns the shared instance whose kernel is for `secret_ell`, 2 or 3, and
  // whose basis is for the other of the two. It is made at first use.
  static const SidhKeys& Of(const Prime& prime, int secret_ell);

  // The kernel has order ℓ^e for ℓ = `secret_ell`, and the public key is the
  // image of the basis for ℓ = `image_ell`.
  SidhKeys(const Prime& prime, int secret_ell, int image_ell);

  batch::Work image_cost() const { return image_.work(); }

  // Computes x(P + [k]Q), where k is `secret`.
  Task<Element> Kernel(Integer secret) const;
  // Computes the public key: the image of E0's basis under the secret isogeny.
  Task<StoredBasis> Image(Integer secret) const;
  // Returns the points with the curve that they determine, or nullopt unless
  // they pass IsTorsionBasis.
  Task<std::optional<CurveWithBasis>> Check(StoredBasis image) const;

  // These three generate and parse the keys of a signature scheme whose public
  // key is the image.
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

// Makes the three points affine, and fails any round in which one of them is
// the identity.
template <class Round>
AffineBasis Normalize(const batch::Batch<Round>& batch, const Basis& basis) {
  auto [p, q, difference] =
      batch.Divide(X(basis.p), X(basis.q), X(basis.difference));
  return {std::move(p), std::move(q), std::move(difference)};
}

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_SIDH_KEYS_H_
