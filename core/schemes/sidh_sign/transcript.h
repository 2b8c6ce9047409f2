// Computes the challenge of an SIDH-sign signature, and encodes and parses the
// rounds that follow it.

#ifndef ISOSIGN_CORE_SCHEMES_SIDH_SIGN_TRANSCRIPT_H_
#define ISOSIGN_CORE_SCHEMES_SIDH_SIGN_TRANSCRIPT_H_

#include <cstddef>
#include <optional>

#include "core/base/hash.h"
#include "core/schemes/sidh_sign/rounds.h"
#include "core/schemes/statement.h"

namespace isosign::sidh_sign {

// Returns the side that `challenge` makes a round open.
inline Side SideOf(ByteView challenge, size_t round) {
  return static_cast<Side>(BitAt(challenge, round));
}

// Returns the Fiat-Shamir challenge, which has one bit for each round. Unlike
// in the paper's Figures 2 and 3, the hash covers the statement.
template <class Rounds>
Bytes Challenge(const AlgorithmInfo& algorithm, const Prime& prime,
                ByteView public_key, const Statement& statement,
                const Rounds& rounds) {
  Xof hash(algorithm.name, "challenge");
  hash.Add(public_key).Add(statement.context()).Add(statement.data());
  for (const Opening& round : rounds) {
    hash.Add(Encode(prime, round.e2)).Add(Encode(prime, round.image));
  }
  return hash.Finish(rounds.size() / 8);
}

// Returns the encoded size of a round, which holds E2 and the response. A round
// that opens the verticals also holds `image`, which the verifier of a bottom
// side computes itself.
size_t OpeningSize(const Prime& prime, Side side);
void AppendOpening(const Prime& prime, Side side, const Opening& opening,
                   Bytes& out);
// Parses one round. Returns false if the reader runs out or a number is out of
// range.
bool ReadOpening(const Prime& prime, Side side, ByteReader& reader,
                 Opening& opening);

}  // namespace isosign::sidh_sign

#endif  // ISOSIGN_CORE_SCHEMES_SIDH_SIGN_TRANSCRIPT_H_
