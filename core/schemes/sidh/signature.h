// Defines the base class of the signatures that prove knowledge of an SIDH key:
// Yoo's signature and SIDH-sign.

#ifndef ISOSIGN_CORE_SCHEMES_SIDH_SIGNATURE_H_
#define ISOSIGN_CORE_SCHEMES_SIDH_SIGNATURE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "core/schemes/sidh/keys.h"

namespace isosign {

// Generates and loads keys, and handles a signature's header. A subclass
// supplies the *proof*, which is the rest of the signature.
class SidhSignature : public EnvelopedAlgorithm {
 public:
  Task<KeyPair> Generate(Secret entropy) const final;
  Task<std::shared_ptr<const Signer>> LoadSigner(KeyPair key) const final;
  Task<std::shared_ptr<const Verifier>> LoadVerifier(
      Bytes public_key) const final;

 protected:
  // The secret kernel has order ℓ^e for ℓ = `secret_ell`, which is 2 or 3.
  // `max_proof_size` does not include the header.
  SidhSignature(uint8_t id, std::string name, const Prime& prime,
                int secret_ell, size_t max_proof_size);

  const Prime& prime() const { return prime_; }
  const SidhKeys& keys() const { return SidhKeys::Of(prime_, secret_ell_); }

  // Makes a proof. `kernel` is the x of the secret kernel's generator. `seed`
  // depends on the entropy, the private key and the statement, so that repeated
  // entropy cannot open two sides of one round. Here and in CheckProof, the
  // arguments outlive the task.
  virtual Task<Bytes> Prove(ByteView public_key, const Element& kernel,
                            const Statement& statement,
                            const Secret& seed) const = 0;
  // Checks a proof. `image` is the parsed and checked form of `public_key`.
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
