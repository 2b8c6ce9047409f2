// Defines the primes p = cofactor · 2^a · 3^b · 5^c - 1. Each is 3 mod 4, so
// Fp² = Fp(i). The cofactor is only ever cleared from a point, so Exponent(3)
// is 0 even where the cofactor is 3.

#ifndef ISOSIGN_CORE_FIELD_PRIME_H_
#define ISOSIGN_CORE_FIELD_PRIME_H_

#include <cstddef>

#include "core/field/integer.h"

namespace isosign {

// The number ℓ^exponent, as the order of a point or the degree of an isogeny.
struct PrimePower {
  int ell;
  int exponent;
};

// A prime p and the factors of p + 1. Primes are compared by address, so they
// cannot be copied.
struct Prime {
  // What the prime is used for, which decides the formulas that are compiled
  // for it.
  enum class Family {
    // Walks of degree 2^a, 3^b and 5^c, from the curve with A = 6.
    kSidh,
    // Walks of degree 2^a and chains of (2,2)-isogenies, from A = 0.
    kTheta,
  };

  // Makes the prime 2^a · 3^b · 5^c - 1, of the family kSidh.
  constexpr Prime(const char* name, int a, int b, int c)
      : Prime(name, Family::kSidh, 1, a, b, c) {}
  // Returns the prime cofactor · 2^f - 1 for an odd cofactor, of the family
  // kTheta.
  static constexpr Prime ForTheta(const char* name, uint64_t cofactor, int f) {
    return {name, Family::kTheta, cofactor, f, 0, 0};
  }
  Prime(const Prime&) = delete;

  // Returns whether there are formulas for isogenies of this degree.
  constexpr bool HasDegree(int degree) const {
    return degree == 2 || degree == 4 || (degree == 3 && b > 0) ||
           (degree == 5 && c > 0);
  }
  // Returns the Montgomery coefficient A of the start curve E0.
  constexpr int StartCoefficient() const {
    return family == Family::kSidh ? 6 : 0;
  }

  // For ℓ = 2, 3 or 5, Exponent returns e, which is a, b or c. Order and
  // FullPower return ℓ^e.
  constexpr int Exponent(int ell) const {
    return ell == 2 ? a : ell == 3 ? b : c;
  }
  constexpr Integer Order(int ell) const {
    return TimesPower(1, ell, Exponent(ell));
  }
  constexpr PrimePower FullPower(int ell) const { return {ell, Exponent(ell)}; }
  // Returns whether `order` is a power of ℓ = 2, 3 or 5 from ℓ up to
  // FullPower(ℓ).
  constexpr bool HasTorsion(PrimePower order) const {
    return (order.ell == 2 || order.ell == 3 || order.ell == 5) &&
           order.exponent >= 1 && order.exponent <= Exponent(order.ell);
  }
  // Returns the number of bits in a scalar below ℓ^e.
  constexpr int ScalarBits(int ell) const {
    return (Order(ell) - 1).BitLengthVartime();
  }

  // The sizes in bytes of an encoded element of Fp and of Fp².
  constexpr size_t fp_size() const { return BytesForBits(bits); }
  constexpr size_t fp2_size() const { return 2 * fp_size(); }

  const char* name;
  int a;
  int b;
  int c;
  Integer p;
  int bits;
  uint64_t cofactor;
  Family family;

 private:
  constexpr Prime(const char* name, Family family, uint64_t cofactor, int a,
                  int b, int c)
      : name(name),
        a(a),
        b(b),
        c(c),
        p((TimesPower(TimesPower(cofactor, 3, b), 5, c) << a) - 1),
        bits(p.BitLengthVartime()),
        cofactor(cofactor),
        family(family) {}
};

// Defines kP377, kP434 and the other primes of the SIDH family.
#define ISOSIGN_PRIME(bits, a, b, c) \
  inline constexpr Prime kP##bits{"p" #bits, a, b, c};
#include "core/field/primes.def"
#undef ISOSIGN_PRIME

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_PRIME_H_
