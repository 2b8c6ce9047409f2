// What the signatures that prove knowledge of an SIDH key have in common.

#ifndef ISOSIGN_CORE_SCHEMES_SIDH_SIGNATURE_H_
#define ISOSIGN_CORE_SCHEMES_SIDH_SIGNATURE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "core/schemes/sidh/keys.h"

namespace isosign {

// Makes and loads the keys, and leaves the proof to the scheme.
class SidhSignature : public EnvelopedAlgorithm {
 public:
  Task<KeyPair> Generate(Secret entropy) const final;
  Task<std::shared_ptr<const Signer>> LoadSigner(KeyPair key) const final;
  Task<std::shared_ptr<const Verifier>> LoadVerifier(
      Bytes public_key) const final;

 protected:
  // The secret kernel has order ℓ^e for ℓ = `secret_ell`, which is 2 or 3.
  // `max_proof_size` leaves the header out.
  SidhSignature(uint8_t id, std::string name, const Prime& prime,
                int secret_ell, size_t max_proof_size);

  const Prime& prime() const { return prime_; }
  const SidhKeys& keys() const { return SidhKeys::Of(prime_, secret_ell_); }

  // A proof is a signature after its header. `kernel` is the x of the secret
  // kernel. `seed` depends on the entropy, the private key and the statement,
  // so that repeated entropy cannot open two sides of one round. The arguments
  // outlive the tasks.
  virtual Task<Bytes> Prove(ByteView public_key, const Element& kernel,
                            const Statement& statement,
                            const Secret& seed) const = 0;
  virtual Task<Verdict> CheckProof(ByteView public_key,
                                   const CurveWithBasis& image,
                                   const Statement& statement,
                                   ByteView proof) const = 0;

 private:
  class KeySigner;
  class KeyVerifier;

  const Prime& prime_;
  int secret_ell_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_SIDH_SIGNATURE_H_
