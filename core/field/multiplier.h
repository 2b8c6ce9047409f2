// Defines Multiplier, an element of Fp² that is prepared for many products.

#ifndef ISOSIGN_CORE_FIELD_MULTIPLIER_H_
#define ISOSIGN_CORE_FIELD_MULTIPLIER_H_

#include <cassert>
#include <cstdint>

#include "core/field/lazy.h"

namespace isosign::kernel {

// States what a backend must provide beyond LimbArithmetic. These two functions
// are the halves of ComplexMultiply, with the same needs. The first does the
// work that depends only on b, and writes it as three elements, which must not
// overlap any other argument.
template <class L>
concept MultiplierArithmetic = requires(
    typename L::Fp* out, const typename L::Fp* a, const typename L::Fp* b,
    typename L::Fp* multiplier, const uint64_t* m, const uint64_t* twice_m) {
  L::MakeMultiplier(multiplier, b, m, twice_m);
  L::ApplyMultiplier(out, a, multiplier);
};

// An element that is a factor of many products. It keeps the sums of its parts,
// which each product would otherwise compute again.
template <MultiplierArithmetic L>
struct Multiplier {
  void Set(const Lazy<L>& b) {
    assert(b.InRangeVartime());
    L::MakeMultiplier(part, b.part, kMultiple<L, 2>, kMultiple<L, 4>);
  }

  typename L::Fp part[3];
};

template <class L, int kBound>
void SetProduct(Lazy<L>& out, const Lazy<L, kBound>& a,
                const Multiplier<L>& b) {
  if constexpr (4 * kBound * 2 <= L::Modulus::kHeadroom) {
    assert(a.InRangeVartime());
    L::ApplyMultiplier(out.part, a.part, b.part);
  } else {
    SetProduct(out, Halve(a), b);
  }
}

}  // namespace isosign::kernel

#endif  // ISOSIGN_CORE_FIELD_MULTIPLIER_H_
