// Fills in the table of kernels for one prime and backend.

#ifndef ISOSIGN_CORE_BACKENDS_TABLE_H_
#define ISOSIGN_CORE_BACKENDS_TABLE_H_

#include <new>

#include "core/curve/formulas.h"
#include "core/field/kernels.h"
#include "core/field/lazy.h"
#include "core/field/prime.h"
#include "core/isogeny/formulas.h"

namespace isosign::kernel {

// Gives the typed formulas the untyped signatures of kernels.h.
template <class L>
class Table {
  using Fp = typename L::Fp;

  template <class T>
  static T& As(Limb* limbs) {
    return *reinterpret_cast<T*>(limbs);
  }
  template <class T>
  static const T& As(const Limb* limbs) {
    return *reinterpret_cast<const T*>(limbs);
  }

  static Lazy<L> Broadcast(const Limb* lane) {
    Lazy<L> out;
    L::Broadcast(out.part[0], lane);
    L::Broadcast(out.part[1], lane + L::Modulus::kLimbs);
    return out;
  }

  static void FpAdd(Limb* out, const Limb* a, const Limb* b) {
    L::template Add<1>(&As<Fp>(out), &As<Fp>(a), &As<Fp>(b));
    L::SubtractIfAtLeast(As<Fp>(out), As<Fp>(out), kMultiple<L, 2>);
  }
  static void FpSubtract(Limb* out, const Limb* a, const Limb* b) {
    L::template Subtract<1>(&As<Fp>(out), &As<Fp>(a), &As<Fp>(b),
                            kMultiple<L, 2>);
    L::SubtractIfAtLeast(As<Fp>(out), As<Fp>(out), kMultiple<L, 2>);
  }
  static void FpMultiply(Limb* out, const Limb* a, const Limb* b) {
    L::Multiply(As<Fp>(out), As<Fp>(a), As<Fp>(b));
  }
  static void FpSquare(Limb* out, const Limb* a) {
    L::Square(As<Fp>(out), As<Fp>(a));
  }
  static void FpCanonical(Limb* out, const Limb* a) {
    L::SubtractIfAtLeast(As<Fp>(out), As<Fp>(a), kMultiple<L, 1>);
  }
  static void FpSwap(Limb* a, Limb* b, unsigned lanes) {
    L::Swap(As<Fp>(a), As<Fp>(b), lanes);
  }
  static void Fp2Multiply(Limb* out, const Limb* a, const Limb* b) {
    SetProduct(As<Lazy<L>>(out), As<Lazy<L>>(a), As<Lazy<L>>(b));
  }
  static void Fp2Square(Limb* out, const Limb* a) {
    SetSquare(As<Lazy<L>>(out), As<Lazy<L>>(a));
  }

  static void Step(Limb* points, const Limb* a24, unsigned swap) {
    LadderStep(As<Ladder<L>>(points), As<Lazy<L>>(a24), swap);
  }
  static void FixedStep(Limb* points, const Limb* mu, unsigned swap) {
    FixedLadderStep(As<Ladder<L>>(points), Broadcast(mu), swap);
  }
  static void MixedStep(Limb* points, const Limb* mu, const Limb* other_mu,
                        unsigned others, unsigned swap) {
    Lazy<L> chosen = Broadcast(mu);
    Lazy<L> other = Broadcast(other_mu);
    Swap(chosen, other, others);
    FixedLadderStep(As<Ladder<L>>(points), chosen, swap);
  }

  template <class Isogeny>
  struct Degree {
    static_assert(sizeof(Isogeny) <=
                  DegreeKernels::kMapElements * sizeof(Lazy<L>));

    static void Multiply(Limb* out, const Limb* point, const Limb* curve,
                         int times) {
      Isogeny::Multiply(As<Point<L>>(out), As<Point<L>>(point),
                        As<Curve<L>>(curve), times);
    }
    static void Codomain(Limb* curve, Limb* map, const Limb* kernel) {
      new (map) Isogeny(As<Curve<L>>(curve), As<Point<L>>(kernel));
    }
    static void Evaluate(Limb* point, const Limb* map) {
      As<Isogeny>(map).Evaluate(As<Point<L>>(point));
    }

    static constexpr DegreeKernels kKernels = {Multiply, Codomain, Evaluate};
  };

  static consteval DegreeKernels Degree5() {
    if constexpr (L::Modulus::kPrime.c > 0) {
      return Degree<Isogeny5<L>>::kKernels;
    } else {
      return {};
    }
  }

 public:
  static constexpr Kernels kKernels = {
      .lanes = L::kLanes,
      .limbs = L::Modulus::kLimbs,
      .radix = L::Modulus::kRadix,
      .fp_add = FpAdd,
      .fp_subtract = FpSubtract,
      .fp_multiply = FpMultiply,
      .fp_square = FpSquare,
      .fp_canonical = FpCanonical,
      .fp_swap = FpSwap,
      .fp2_multiply = Fp2Multiply,
      .fp2_square = Fp2Square,
      .ladder_step = Step,
      .fixed_ladder_step = FixedStep,
      .mixed_ladder_step = MixedStep,
      .degree = {Degree<Isogeny2<L>>::kKernels, Degree<Isogeny3<L>>::kKernels,
                 Degree<Isogeny4<L>>::kKernels, Degree5()},
      .affine_four = Degree<AffineIsogeny4<L>>::kKernels,
  };
};

// The table for `prime` if it is one of primes.def, or else null.
template <template <const Prime&> class Arithmetic>
const Kernels* FindTable(const Prime& prime) {
#define ISOSIGN_PRIME(bits, a, b, c) \
  if (&prime == &kP##bits) return &Table<Arithmetic<kP##bits>>::kKernels;
#include "core/field/primes.def"
#undef ISOSIGN_PRIME
  return nullptr;
}

}  // namespace isosign::kernel

#endif  // ISOSIGN_CORE_BACKENDS_TABLE_H_
