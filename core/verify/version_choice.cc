#include "core/verify/version_choice.h"

#include <algorithm>
#include <numeric>
#include <optional>

namespace isosign {

VersionChoice ChooseVersions(const Algorithm& algorithm, ByteView signature,
                             std::span<const ByteView> fingerprints) {
  if (fingerprints.size() == 1) return {.candidates = {0}, .is_certain = true};
  if (algorithm.KeyHint(signature)) {
    for (size_t i = 0; i < fingerprints.size(); ++i) {
      if (!NamesOtherKey(algorithm, signature, fingerprints[i])) {
        return {.candidates = {i}, .is_certain = true};
      }
    }
  }
  VersionChoice choice;
  choice.candidates.resize(algorithm.SignaturesNameKey() ? 1
                                                         : fingerprints.size());
  std::iota(choice.candidates.begin(), choice.candidates.end(), size_t{0});
  return choice;
}

bool NamesOtherKey(const Algorithm& algorithm, ByteView signature,
                   ByteView fingerprint) {
  const std::optional<ByteView> hint = algorithm.KeyHint(signature);
  return hint && !std::ranges::equal(*hint, fingerprint.first(hint->size()));
}

}  // namespace isosign
