// The primes p = 2^a · 3^b · 5^c - 1. Each is 3 mod 4, so Fp² = Fp(i).

#ifndef ISOSIGN_CORE_FIELD_PRIME_H_
#define ISOSIGN_CORE_FIELD_PRIME_H_

#include <cstddef>

#include "core/field/integer.h"

namespace isosign {

// A prime's address is its identity.
struct Prime {
  constexpr Prime(const char* name, int a, int b, int c)
      : name(name),
        a(a),
        b(b),
        c(c),
        p((TimesPower(TimesPower(1, 3, b), 5, c) << a) - 1),
        bits(p.BitLengthVartime()) {}
  Prime(const Prime&) = delete;

  // For ℓ = 2, 3 or 5: the power of ℓ in p + 1, as e and as ℓ^e.
  constexpr int Exponent(int ell) const {
    return ell == 2 ? a : ell == 3 ? b : c;
  }
  constexpr Integer Order(int ell) const {
    return TimesPower(1, ell, Exponent(ell));
  }
  // The length of a scalar below ℓ^e.
  constexpr int ScalarBits(int ell) const {
    return (Order(ell) - 1).BitLengthVartime();
  }

  // Encoded sizes.
  constexpr size_t fp_size() const { return BytesForBits(bits); }
  constexpr size_t fp2_size() const { return 2 * fp_size(); }

  const char* name;
  int a;
  int b;
  int c;
  Integer p;
  int bits;
};

// kP377, kP434 and so on.
#define ISOSIGN_PRIME(bits, a, b, c) \
  inline constexpr Prime kP##bits{"p" #bits, a, b, c};
#include "core/field/primes.def"
#undef ISOSIGN_PRIME

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_PRIME_H_
