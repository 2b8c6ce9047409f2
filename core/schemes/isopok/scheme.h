// Declares what isopok's signer and verifier share: its sizes and its hashes.
// The names are those of docs/specifications/isopok.md.

#ifndef ISOSIGN_CORE_SCHEMES_ISOPOK_SCHEME_H_
#define ISOSIGN_CORE_SCHEMES_ISOPOK_SCHEME_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/schemes/envelope.h"
#include "core/schemes/isopok/rounds.h"

namespace isosign::isopok {

// A round's challenge, which is the side that it opens: ψ, φ' or ψ'.
enum class Side : uint8_t { kLeft, kBottom, kRight };

// The signer's randomness for one round. The two must be independent: a left
// response reveals `seed`, and then only r3 hides E3 in the commitment C3.
struct RoundSecrets {
  Secret seed;
  Secret r3;
};

// The values that a round's seed expands to: the randomness of the commitment
// C2, and ker ψ.
struct LeftSide {
  Secret r2;
  Subgroup psi;
};

// One round's commitments to j(E2) and j(E3).
struct Commitments {
  Bytes c2;
  Bytes c3;
};

// The isopok algorithm for one prime and security level.
class Scheme final : public EnvelopedAlgorithm {
 public:
  Scheme(uint8_t id, const Prime& prime, int security_bits);

  batch::Work Cost(Operation operation) const override;
  // These three are defined in signer.cc and verifier.cc.
  Task<KeyPair> Generate(Secret entropy) const override;
  Task<std::shared_ptr<const Signer>> LoadSigner(KeyPair key) const override;
  Task<std::shared_ptr<const Verifier>> LoadVerifier(
      Bytes public_key) const override;

  // Returns the size in bytes of a seed, r2 or r3, which have λ bits.
  size_t seed_size() const { return seed_size_; }
  // Returns the size in bytes of the salt, a commitment or the challenge h,
  // which have 2λ bits.
  size_t hash_size() const { return 2 * seed_size_; }
  size_t ResponseSize(Side side) const;

  // Derives the seed from which all of one signature's randomness comes. It
  // also covers the key and the statement, so that a repeated random state
  // never makes two signatures open different sides of one square.
  Secret MasterSeed(const Secret& entropy, const Secret& private_key,
                    const Statement& statement) const;
  Bytes Salt(const Secret& master) const;
  RoundSecrets SecretsOf(const Secret& master, size_t round) const;

  // Derives r2 and ker ψ from a round's seed.
  LeftSide Expand(ByteView salt, size_t round, ByteView seed) const;
  // These return C2 and C3, the hash commitments to j(E2) and j(E3).
  Bytes CommitToE2(ByteView salt, size_t round, ByteView r2,
                   const Element& j) const;
  Bytes CommitToE3(ByteView salt, size_t round, ByteView r3,
                   const Element& j) const;
  // Returns the Fiat-Shamir challenge h, which covers the key, the statement,
  // the salt and every round's commitments.
  Bytes Challenge(ByteView public_key, const Statement& statement,
                  ByteView salt,
                  std::span<const Commitments> commitments) const;
  // Expands the challenge h to the side that each round opens.
  std::vector<Side> SidesOf(ByteView challenge) const;

  const Prime& prime;
  const size_t rounds;
  const Steps steps;

 private:
  Bytes Commit(const char* purpose, ByteView salt, size_t round, ByteView r,
               const Element& j) const;

  size_t seed_size_;
};

}  // namespace isosign::isopok

#endif  // ISOSIGN_CORE_SCHEMES_ISOPOK_SCHEME_H_
