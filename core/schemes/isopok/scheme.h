// What isopok's signer and verifier share: its sizes and its hashes.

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

// A round's challenge: the side that it opens.
enum class Side : uint8_t { kLeft, kBottom, kRight };

// The signer's randomness for one round. The two must be independent: a left
// response shows `seed`, and r3 alone hides E3 in it.
struct RoundSecrets {
  Secret seed;
  Secret r3;
};

// What a seed stands for.
struct LeftSide {
  Secret r2;
  Subgroup psi;
};

struct Commitments {
  Bytes c2;
  Bytes c3;
};

class Scheme final : public EnvelopedAlgorithm {
 public:
  Scheme(uint8_t id, const Prime& prime, int security_bits);

  batch::Work Cost(Operation operation) const override;
  // In signer.cc and verifier.cc.
  Task<KeyPair> Generate(Secret entropy) const override;
  Task<std::shared_ptr<const Signer>> LoadSigner(KeyPair key) const override;
  Task<std::shared_ptr<const Verifier>> LoadVerifier(
      Bytes public_key) const override;

  // Of a seed, r2 and r3: λ bits.
  size_t seed_size() const { return seed_size_; }
  // Of the salt, a commitment and h: 2λ bits.
  size_t hash_size() const { return 2 * seed_size_; }
  size_t ResponseSize(Side side) const;

  // All of one signature's randomness comes from this. The key and the
  // statement go in too, so that a repeated random state never makes two
  // signatures open different sides of one square.
  Secret MasterSeed(const Secret& entropy, const Secret& private_key,
                    const Statement& statement) const;
  Bytes Salt(const Secret& master) const;
  RoundSecrets SecretsOf(const Secret& master, size_t round) const;

  LeftSide Expand(ByteView salt, size_t round, ByteView seed) const;
  Bytes CommitToE2(ByteView salt, size_t round, ByteView r2,
                   const Element& j) const;
  Bytes CommitToE3(ByteView salt, size_t round, ByteView r3,
                   const Element& j) const;
  // h.
  Bytes Challenge(ByteView public_key, const Statement& statement,
                  ByteView salt,
                  std::span<const Commitments> commitments) const;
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
