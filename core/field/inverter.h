// Partial batched inversion (Gorrie's thesis, 2018, chapter 3).
//
// 1/x is conj(x)/N(x), so every element of Fp² comes down to its norm in Fp.
// Montgomery's trick then inverts all the norms, of every round, with a single
// inversion and three products each.

#ifndef ISOSIGN_CORE_FIELD_INVERTER_H_
#define ISOSIGN_CORE_FIELD_INVERTER_H_

#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>

#include "core/field/field.h"

namespace isosign {

// A quotient whose inversion is put off, so that it can be shared.
struct Fraction {
  Fp2 numerator;
  Fp2 denominator;
};

class Inverter {
 public:
  enum class Sharing {
    kShared,
    kAlone,  // An inversion for each element: the baseline to compare with.
  };

  explicit Inverter(Sharing sharing = Sharing::kShared) : sharing_(sharing) {}

  // Inverts the columns in place, in constant time, and returns the rounds in
  // which all of them had an inverse. A zero stays zero, and harms no other
  // element: it stands in the product as a one.
  Mask Invert(std::span<Fp2* const> columns);
  Mask Invert(std::initializer_list<Fp2*> columns) {
    return Invert(std::span(columns.begin(), columns.size()));
  }

  // The quotients, by one call of Invert. The rounds with a zero denominator
  // are cleared in `defined`.
  template <std::same_as<Fraction>... Fractions>
  std::array<Fp2, sizeof...(Fractions)> Divide(Mask& defined,
                                               Fractions... fractions) {
    defined &= Invert({&fractions.denominator...});
    return {(std::move(fractions.numerator) * fractions.denominator)...};
  }

  // Those performed, and the elements asked for.
  uint64_t inversions() const { return inversions_; }
  uint64_t elements() const { return elements_; }

 private:
  // None of these takes a zero, not even in an idle lane.
  Fp InvertTogether(const Fp& column);
  Fp InvertEach(const Fp& column);
  Integer InvertOne(const Field& field, const Integer& value);

  Sharing sharing_;
  uint64_t inversions_ = 0;
  uint64_t elements_ = 0;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_INVERTER_H_
