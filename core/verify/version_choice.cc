#include "core/verify/version_choice.h"

#include <algorithm>
#include <numeric>
#include <optional>

namespace isosign {

VersionChoice ChooseVersions(const Algorithm& algorithm, ByteView signature,
                             std::span<const ByteView> fingerprints) {
  if (fingerprints.size() == 1) return {.candidates = {0}, .is_certain = true};
  if (const std::optional<ByteView> hint = algorithm.KeyHint(signature)) {
    for (size_t i = 0; i < fingerprints.size(); ++i) {
      if (std::ranges::equal(*hint, fingerprints[i].first(hint->size()))) {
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

}  // namespace isosign
