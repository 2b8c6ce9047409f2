#include "core/schemes/isopok/scheme.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/base/hash.h"
#include "core/schemes/isopok/isopok.h"

namespace isosign {
namespace isopok {
namespace {

// Returns the number of rounds for λ bits of soundness. A cheater can answer
// two of a round's three challenges, so each round gives log2(3/2) bits.
size_t RoundsFor(int security_bits) {
  return static_cast<size_t>(std::ceil(security_bits / std::log2(1.5)));
}

// Returns the size in bytes of a response that opens `side`.
size_t SizeOf(Side side, const Prime& prime, size_t seed_size) {
  // A left response has the seed and C3, and a right one has a subgroup, r3 and
  // C2. A commitment is twice as long as a seed.
  if (side == Side::kLeft) return 3 * seed_size;
  if (side == Side::kRight) return SubgroupSize(prime, 3) + 3 * seed_size;
  return prime.fp2_size() + SubgroupSize(prime, 2) + 2 * seed_size;
}

// docs/specifications/isopok.md derives the figure for p434.
std::string SecurityNote(const Prime& prime) {
  return absl::StrCat(
      "no known practical attack, but no standard, no outside review and no "
      "quantum security level",
      &prime == &kP434 ? "; count on 108 bits" : "");
}

AlgorithmInfo Describe(const Prime& prime, int security_bits) {
  const size_t seed_size = security_bits / 8;
  const size_t longest = std::max(SizeOf(Side::kBottom, prime, seed_size),
                                  SizeOf(Side::kRight, prime, seed_size));
  return {
      .name = absl::StrCat("isopok-", prime.name),
      .security = Security::kExperimental,
      .security_note = SecurityNote(prime),
      .digest = DigestKind::kSha512,
      .binds_context = true,
      .max_public_key_size = kKeyHeaderSize + prime.fp2_size(),
      .max_signature_size = kSignatureHeaderSize + 4 * seed_size +
                            RoundsFor(security_bits) * longest,
  };
}

}  // namespace

Scheme::Scheme(uint8_t id, const Prime& prime, int security_bits)
    : EnvelopedAlgorithm(id, Describe(prime, security_bits)),
      prime(prime),
      rounds(RoundsFor(security_bits)),
      steps(prime),
      seed_size_(security_bits / 8) {}

batch::Work Scheme::Cost(Operation operation) const {
  if (operation == Operation::kGenerate) return steps.expand_key.work();
  if (operation == Operation::kSign) {
    return rounds / 3.0 * (3 * steps.square.work() + steps.open_bottom.work());
  }
  return rounds / 3.0 *
         (2 * steps.walk_vertical.work() + steps.walk_bottom.work());
}

size_t Scheme::ResponseSize(Side side) const {
  return SizeOf(side, prime, seed_size_);
}

Secret Scheme::MasterSeed(const Secret& entropy, const Secret& private_key,
                          const Statement& statement) const {
  return Xof(info().name, "master seed")
      .Add(entropy)
      .Add(private_key)
      .Add(statement.context())
      .Add(statement.data())
      .FinishSecret(64);
}

Bytes Scheme::Salt(const Secret& master) const {
  return Xof(info().name, "salt").Add(master).Finish(hash_size());
}

RoundSecrets Scheme::SecretsOf(const Secret& master, size_t round) const {
  const auto derive = [&](const char* purpose) {
    return Xof(info().name, purpose)
        .Add(master)
        .AddNumber(round)
        .FinishSecret(seed_size_);
  };
  return {.seed = derive("seed"), .r3 = derive("r3")};
}

LeftSide Scheme::Expand(ByteView salt, size_t round, ByteView seed) const {
  const auto derive = [&](const char* purpose, size_t size) {
    return Xof(info().name, purpose)
        .Add(salt)
        .AddNumber(round)
        .Add(seed)
        .FinishSecret(size);
  };
  return {
      .r2 = derive("r2", seed_size_),
      .psi = SampleSubgroup(prime, 3, derive("kernel", kSampleSize).Expose())};
}

Bytes Scheme::Commit(const char* purpose, ByteView salt, size_t round,
                     ByteView r, const Element& j) const {
  return Xof(info().name, purpose)
      .Add(salt)
      .AddNumber(round)
      .Add(r)
      .Add(Encode(prime, j))
      .Finish(hash_size());
}

Bytes Scheme::CommitToE2(ByteView salt, size_t round, ByteView r2,
                         const Element& j) const {
  return Commit("C2", salt, round, r2, j);
}

Bytes Scheme::CommitToE3(ByteView salt, size_t round, ByteView r3,
                         const Element& j) const {
  return Commit("C3", salt, round, r3, j);
}

Bytes Scheme::Challenge(ByteView public_key, const Statement& statement,
                        ByteView salt,
                        std::span<const Commitments> commitments) const {
  Xof hash(info().name, "challenge");
  hash.Add(public_key).Add(statement.context()).Add(statement.data()).Add(salt);
  for (const auto& [c2, c3] : commitments) hash.Add(c2).Add(c3);
  return hash.Finish(hash_size());
}

std::vector<Side> Scheme::SidesOf(ByteView challenge) const {
  // Skip the byte 255, which would favour one side. Nobody can find an h that
  // needs a third block.
  std::vector<Side> sides;
  for (uint64_t block = 0; sides.size() < rounds; ++block) {
    for (const uint8_t byte : Xof(info().name, "sides")
                                  .Add(challenge)
                                  .AddNumber(block)
                                  .Finish(256)) {
      if (byte != 255) sides.push_back(static_cast<Side>(byte % 3));
    }
  }
  sides.resize(rounds);
  return sides;
}

}  // namespace isopok

std::unique_ptr<Algorithm> MakeIsopok(uint8_t id, const Prime& prime,
                                      int security_bits) {
  return std::make_unique<isopok::Scheme>(id, prime, security_bits);
}

}  // namespace isosign
