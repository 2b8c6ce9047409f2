// Decides which versions of a key a signature is checked under. The server and
// the offline verifier both use this, so they cannot disagree.

#ifndef ISOSIGN_CORE_VERIFY_VERSION_CHOICE_H_
#define ISOSIGN_CORE_VERIFY_VERSION_CHOICE_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/schemes/algorithm.h"

namespace isosign {

// The versions of a key under which to check one signature.
struct VersionChoice {
  // The positions of the versions to try, in order, until one accepts the
  // signature.
  std::vector<size_t> candidates;
  // Whether the signature can only be meant for the one candidate. An invalid
  // verdict is then about that version, and otherwise about the key as a whole.
  bool is_certain = false;
};

// Returns the versions to try for `signature`. `fingerprints` has one entry for
// each version, the likeliest first, and must not be empty.
//
// If the signature's header names one of the versions, only that one is tried.
// If the algorithm's signatures have no header, every version is tried.
// Otherwise the signature is invalid, and only the first version is tried, to
// get the reason.
VersionChoice ChooseVersions(const Algorithm& algorithm, ByteView signature,
                             std::span<const ByteView> fingerprints);

// Returns whether the header of `signature` names a key other than the one with
// this fingerprint. It is false for bytes without the algorithm's header.
bool NamesOtherKey(const Algorithm& algorithm, ByteView signature,
                   ByteView fingerprint);

}  // namespace isosign

#endif  // ISOSIGN_CORE_VERIFY_VERSION_CHOICE_H_
