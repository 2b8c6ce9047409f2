// Fills in the table of arithmetic kernels for one prime and backend. It holds
// the field operations, and those formulas of Montgomery curves that the prime
// uses.

#ifndef ISOSIGN_CORE_BACKENDS_TABLE_H_
#define ISOSIGN_CORE_BACKENDS_TABLE_H_

#include <new>

#include "core/curve/formulas.h"
#include "core/field/kernels.h"
#include "core/field/lazy.h"
#include "core/field/prime.h"
#include "core/isogeny/formulas.h"

namespace isosign::kernel {

// Casts limbs to the type that a formula takes. The tables use this to give the
// typed formulas the untyped signatures of kernels.h.
template <class T>
T& As(Limb* limbs) {
  return *reinterpret_cast<T*>(limbs);
}
template <class T>
const T& As(const Limb* limbs) {
  return *reinterpret_cast<const T*>(limbs);
}

// Fills in the arithmetic of Fp and Fp², which every prime has.
template <LimbArithmetic L>
class FieldTable {
  using Fp = typename L::Fp;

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

 public:
  static consteval void Fill(Kernels& kernels) {
    kernels.lanes = L::kLanes;
    kernels.limbs = L::Modulus::kLimbs;
    kernels.radix = L::Modulus::kRadix;
    kernels.fp_add = FpAdd;
    kernels.fp_subtract = FpSubtract;
    kernels.fp_multiply = FpMultiply;
    kernels.fp_square = FpSquare;
    kernels.fp_canonical = FpCanonical;
    kernels.fp_swap = FpSwap;
    kernels.fp2_multiply = Fp2Multiply;
    kernels.fp2_square = Fp2Square;
  }
};

// Fills in the three-point ladders, and the isogenies of the degrees that the
// prime has.
template <LimbArithmetic L>
class MontgomeryTable {
  static Lazy<L> Broadcast(const Limb* lane) {
    Lazy<L> out;
    L::Broadcast(out.part[0], lane);
    L::Broadcast(out.part[1], lane + L::Modulus::kLimbs);
    return out;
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

  template <int kDegree, template <class> class Isogeny>
  static consteval void FillDegree(Kernels& kernels) {
    if constexpr (L::Modulus::kPrime.HasDegree(kDegree)) {
      kernels.degree[kDegree - 2] = Degree<Isogeny<L>>::kKernels;
    }
  }

 public:
  static consteval void Fill(Kernels& kernels) {
    kernels.ladder_step = Step;
    kernels.fixed_ladder_step = FixedStep;
    kernels.mixed_ladder_step = MixedStep;
    FillDegree<2, Isogeny2>(kernels);
    FillDegree<3, Isogeny3>(kernels);
    FillDegree<4, Isogeny4>(kernels);
    FillDegree<5, Isogeny5>(kernels);
    kernels.affine_four = Degree<AffineIsogeny4<L>>::kKernels;
  }
};

// Returns the arithmetic kernels that the given tables fill in. The rest stay
// null.
template <class... Tables>
consteval Kernels JoinTables() {
  Kernels kernels = {};
  (Tables::Fill(kernels), ...);
  return kernels;
}

// Holds all the arithmetic kernels of a prime of the SIDH family.
template <class L>
struct Table {
  static constexpr Kernels kKernels =
      JoinTables<FieldTable<L>, MontgomeryTable<L>>();
};

// Returns the table for `prime`, or null if primes.def does not list it.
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
