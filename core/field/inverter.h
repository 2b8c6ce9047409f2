// Inverts many elements of Fp² at once, by partial batched inversion (Gorrie's
// thesis, 2018, chapter 3).
//
// 1/x is conj(x)/N(x), so inverting an element of Fp² reduces to inverting its
// norm in Fp. Montgomery's trick then inverts all the norms, of every round,
// with a single inversion and three products each.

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

// A quotient whose division is deferred, so that it can share an inversion with
// others.
struct Fraction {
  Fp2 numerator;
  Fp2 denominator;
};

// Inverts columns, and counts the inversions that this takes.
class Inverter {
 public:
  enum class Sharing {
    kShared,  // One inversion for all the elements of a call.
    kAlone,   // One inversion for each element, as a baseline for comparison.
  };

  explicit Inverter(Sharing sharing = Sharing::kShared) : sharing_(sharing) {}

  // Inverts the columns in place, in constant time, and returns the rounds in
  // which all of them had an inverse. A zero stays zero. It harms no other
  // element, since a one takes its place in the product.
  Mask Invert(std::span<Fp2* const> columns);
  Mask Invert(std::initializer_list<Fp2*> columns) {
    return Invert(std::span(columns.begin(), columns.size()));
  }

  // Returns the quotients, using one call of Invert. Clears in `defined` the
  // rounds in which a denominator is zero.
  template <std::same_as<Fraction>... Fractions>
  std::array<Fp2, sizeof...(Fractions)> Divide(Mask& defined,
                                               Fractions... fractions) {
    defined &= Invert({&fractions.denominator...});
    return {(std::move(fractions.numerator) * fractions.denominator)...};
  }

  // The number of inversions performed so far, and the number of elements that
  // callers have asked to invert.
  uint64_t inversions() const { return inversions_; }
  uint64_t elements() const { return elements_; }

 private:
  // These invert in Fp. No input may be zero, not even in an idle lane.
  Fp InvertTogether(const Fp& column);
  Fp InvertEach(const Fp& column);
  Integer InvertOne(const Field& field, const Integer& value);

  Sharing sharing_;
  uint64_t inversions_ = 0;
  uint64_t elements_ = 0;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_INVERTER_H_
