#include "tests/constant_time/planted.h"

#include "core/field/kernels.h"
#include "core/field/limb_buffer.h"
#include "core/field/prime.h"

namespace isosign::testing {
namespace {

const Kernels* original;
Kernels kernels;

void PlantedBranch(Limb* points, const Limb* mu, unsigned swap) {
  if (swap != 0) {
    LimbBuffer wasted(2 * original->limbs * original->lanes);
    original->fp2_multiply(wasted.data(), points, points);
  }
  original->fixed_ladder_step(points, mu, swap);
}

void PlantedIndex(Limb* points, const Limb* mu, unsigned swap) {
  static volatile uint8_t table[256];
  table[swap & 0xff] = table[0];
  original->fixed_ladder_step(points, mu, swap);
}

}  // namespace

const Backend& Leaking(const Backend& sound, Leak leak) {
  original = sound.kernels(kP434);
  kernels = *original;
  kernels.fixed_ladder_step =
      leak == Leak::kBranch ? PlantedBranch : PlantedIndex;
  static const Backend backend = {
      "leaking", sound.lanes,
      [](const Prime&) -> const Kernels* { return &kernels; }, &backend};
  return backend;
}

}  // namespace isosign::testing
