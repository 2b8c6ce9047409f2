// Defines the lazily reduced elements of Fp² that the arithmetic kernels use.
// An element's type carries its range.
//
// A Lazy<L, k> is a pair of Montgomery residues, each in [0, kp). Sums and
// differences only add their bounds. A product is back in [0, 2p) so long as it
// stays below pR before its reduction; where the bounds do not prove that, the
// compiler inserts a conditional subtraction first. So one formula is correct,
// and reduces as seldom as possible, both with the 4 spare bits of p764 in 12
// words and with the 39 of p377 in lanes. A build with assertions checks the
// bounds.
//
// `L` is a backend's arithmetic for one prime: see LimbArithmetic below.

#ifndef ISOSIGN_CORE_FIELD_LAZY_H_
#define ISOSIGN_CORE_FIELD_LAZY_H_

#include <cassert>
#include <cstdint>

namespace isosign::kernel {

// States what a backend must provide for one prime. WordArithmetic,
// LaneArithmetic and LooseLaneArithmetic implement it. An `L::Fp` holds one
// residue in each of `L::kLanes` lanes, and R is the Montgomery radix. `m`
// points to the limbs of a multiple of p, and `twice_m` is its double. Every
// function takes constant time, and its output may alias its inputs.
template <class L>
concept LimbArithmetic = requires(
    typename L::Fp a, typename L::Fp b, typename L::Fp out, const uint64_t* m,
    const uint64_t* twice_m, const uint64_t* limbs, unsigned lanes) {
  typename L::Modulus;
  requires L::kLanes == 1 || L::kLanes == 8;
  requires sizeof(a) == sizeof(uint64_t) * L::Modulus::kLimbs* L::kLanes;

  // Copies one element's limbs into every lane.
  L::Broadcast(out, limbs);
  // Exchanges a and b in the lanes whose bit is set.
  L::Swap(a, b, lanes);
  // Computes a + b, which must be below R. The template argument is the
  // number of consecutive elements to add.
  L::template Add<1>(&out, &a, &b);
  // Computes a - b + m in the same way, for b ≤ m.
  L::template Subtract<1>(&out, &a, &b, m);
  // Computes a - m if a ≥ m, and otherwise a.
  L::SubtractIfAtLeast(out, a, m);
  // These compute ab/R and a²/R below 2p, for a product below pR.
  L::Multiply(out, a, b);
  L::Square(out, a);
  // Multiplies in Fp², where each operand is two consecutive elements. It
  // needs b ≤ m and 4am ≤ pR.
  L::ComplexMultiply(&out, &a, &b, m, twice_m);
  // Squares in Fp². It needs a ≤ m and 4m² ≤ pR.
  L::ComplexSquare(&out, &a, m);
};

// The greatest bound that a Lazy may have. A backend may declare a lower one
// than its prime allows.
template <class L>
constexpr int kMaxBound = L::Modulus::kHeadroom;
template <class L>
  requires(L::kMaxBound < L::Modulus::kHeadroom)
constexpr int kMaxBound<L> = L::kMaxBound;

// ComplexSquare needs kSquareGrowth · m² ≤ pR. It is 4, unless the backend
// declares less.
template <class L>
constexpr int kSquareGrowth = 4;
template <class L>
  requires(L::kSquareGrowth < 4)
constexpr int kSquareGrowth<L> = L::kSquareGrowth;

// The limbs of kTimes · p.
template <class L, int kTimes>
constexpr const uint64_t* kMultiple =
    L::Modulus::template kMultiple<kTimes>.limb;

// An element of Fp² in each lane, with both parts in [0, kBound · p).
template <class L, int kBound = 2>
struct Lazy {
  static_assert(kBound <= kMaxBound<L>);

  // Returns whether every lane is within the bound. Only assertions use this.
  bool InRangeVartime() const {
    for (int k = 0; k < 2 * L::kLanes; ++k) {
      const uint64_t* limbs =
          reinterpret_cast<const uint64_t*>(&part[k % 2]) + k / 2;
      // These are the carries of the value, and of the value minus its bound.
      __int128 value = 0, excess = 0;
      for (int i = 0; i < L::Modulus::kLimbs; ++i) {
        const uint64_t word = limbs[i * L::kLanes];
        // Only a limb that is narrower than a word can be negative.
        const __int128 limb = L::Modulus::kRadix == 64
                                  ? __int128{word}
                                  : static_cast<int64_t>(word);
        value = (value + limb) >> L::Modulus::kRadix;
        excess =
            (excess + limb - kMultiple<L, kBound>[i]) >> L::Modulus::kRadix;
      }
      if (value < 0 || excess >= 0) return false;
    }
    return true;
  }

  typename L::Fp part[2];  // The real part, then the imaginary part.
};

// Returns the same element with its bound halved, by one conditional
// subtraction. It does not divide the value by 2.
template <class L, int kBound>
Lazy<L, (kBound + 1) / 2> Halve(const Lazy<L, kBound>& a) {
  Lazy<L, (kBound + 1) / 2> out;
  for (int c = 0; c < 2; ++c) {
    L::SubtractIfAtLeast(out.part[c], a.part[c],
                         kMultiple<L, (kBound + 1) / 2>);
  }
  return out;
}

template <class L, int kA, int kB>
Lazy<L, kA + kB> operator+(const Lazy<L, kA>& a, const Lazy<L, kB>& b) {
  Lazy<L, kA + kB> out;
  L::template Add<2>(out.part, a.part, b.part);
  return out;
}

template <class L, int kA, int kB>
Lazy<L, kA + kB> operator-(const Lazy<L, kA>& a, const Lazy<L, kB>& b) {
  Lazy<L, kA + kB> out;
  L::template Subtract<2>(out.part, a.part, b.part, kMultiple<L, kB>);
  return out;
}

template <class L, int kBound>
Lazy<L, 2 * kBound> Twice(const Lazy<L, kBound>& a) {
  return a + a;
}

// SetProduct and SetSquare write straight to `out`, which saves the copy that
// `out = a * b` makes.
template <class L, int kA, int kB>
void SetProduct(Lazy<L>& out, const Lazy<L, kA>& a, const Lazy<L, kB>& b) {
  if constexpr (4 * kA * kB <= L::Modulus::kHeadroom) {
    assert(a.InRangeVartime() && b.InRangeVartime());
    L::ComplexMultiply(out.part, a.part, b.part, kMultiple<L, kB>,
                       kMultiple<L, 2 * kB>);
  } else if constexpr (kA >= kB) {
    SetProduct(out, Halve(a), b);
  } else {
    SetProduct(out, a, Halve(b));
  }
}

template <class L, int kBound>
void SetSquare(Lazy<L>& out, const Lazy<L, kBound>& a) {
  if constexpr (kSquareGrowth<L> * kBound * kBound <= L::Modulus::kHeadroom) {
    assert(a.InRangeVartime());
    L::ComplexSquare(out.part, a.part, kMultiple<L, kBound>);
  } else {
    SetSquare(out, Halve(a));
  }
}

template <class L, int kA, int kB>
Lazy<L> operator*(const Lazy<L, kA>& a, const Lazy<L, kB>& b) {
  Lazy<L> out;
  SetProduct(out, a, b);
  return out;
}

template <class L, int kBound>
Lazy<L> Square(const Lazy<L, kBound>& a) {
  Lazy<L> out;
  SetSquare(out, a);
  return out;
}

template <class L, int kBound>
void Swap(Lazy<L, kBound>& a, Lazy<L, kBound>& b, unsigned lanes) {
  for (int c = 0; c < 2; ++c) L::Swap(a.part[c], b.part[c], lanes);
}

}  // namespace isosign::kernel

#endif  // ISOSIGN_CORE_FIELD_LAZY_H_
