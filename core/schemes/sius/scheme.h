// Declares what SIUS's signer and verifier share: its hashes and its steps.

#ifndef ISOSIGN_CORE_SCHEMES_SIUS_SCHEME_H_
#define ISOSIGN_CORE_SCHEMES_SIUS_SCHEME_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "core/schemes/envelope.h"
#include "core/schemes/sidh/keys.h"
#include "core/schemes/sius/rounds.h"
#include "core/schemes/undeniable.h"

namespace isosign::sius {

// The size of the seed from which a round's K_C is derived.
inline constexpr size_t kSeedSize = 32;

// The SIUS algorithm for one prime.
class Scheme final : public EnvelopedAlgorithm {
 public:
  Scheme(uint8_t id, const Prime& prime, size_t rounds);

  batch::Work Cost(Operation operation) const override;
  Task<KeyPair> Generate(Secret entropy) const override;
  // These two are defined in signer.cc and verifier.cc.
  Task<std::shared_ptr<const Signer>> LoadSigner(KeyPair key) const override;
  Task<std::shared_ptr<const Verifier>> LoadVerifier(
      Bytes public_key) const override;

  // Hashes the statement to the scalar h of K_M = P + [h]Q.
  Integer MessageScalar(ByteView public_key, const Statement& statement) const;
  // Computes x(K_M) from h.
  Task<Element> MessageKernel(Integer scalar) const;

  // Derives the scalar c of K_C = P + [c]Q from a round's seed. The paper lets
  // the signer choose it, but then the signer can confirm a false signature and
  // disavow a true one.
  Integer BlindingScalar(ByteView seed, size_t round,
                         ByteView verifier_commitment, ByteView public_key,
                         const Claim& claim) const;

  // Parses and checks a signature. Returns nullopt unless the bytes encode a
  // basis of some curve's 5^c-torsion.
  Task<std::optional<CurveWithBasis>> ReadSignature(Bytes signature) const;

  const Prime& prime;
  const size_t rounds;
  const SidhKeys keys;
  const Steps steps;
};

}  // namespace isosign::sius

#endif  // ISOSIGN_CORE_SCHEMES_SIUS_SCHEME_H_
