// Decides which versions of a key a signature is checked under. The server and
// the offline verifier both use this, so they cannot disagree.

#ifndef ISOSIGN_CORE_VERIFY_VERSION_CHOICE_H_
#define ISOSIGN_CORE_VERIFY_VERSION_CHOICE_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/schemes/algorithm.h"

namespace isosign {

struct VersionChoice {
  // The positions of the versions to try, in order, until one says valid.
  std::vector<size_t> candidates;
  // Whether the signature can only be meant for the one candidate. An invalid
  // verdict is then about that version, and otherwise about the key as a whole.
  bool is_certain = false;
};

// `fingerprints` has one entry for each version, the likeliest first, and is
// not empty. If the signature's header names a version, that is the choice. A
// signature with no header may be by any version. One whose header names no
// version is invalid, and the first version is enough to say why.
VersionChoice ChooseVersions(const Algorithm& algorithm, ByteView signature,
                             std::span<const ByteView> fingerprints);

}  // namespace isosign

#endif  // ISOSIGN_CORE_VERIFY_VERSION_CHOICE_H_
