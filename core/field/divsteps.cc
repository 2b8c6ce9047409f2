#include "core/field/divsteps.h"

#include <array>
#include <cstdint>

namespace isosign {
namespace {

// Divsteps are taken 62 at a time, on numbers in limbs of 62 bits whose top
// limb is signed.
constexpr int kRadix = 62;
constexpr uint64_t kLimbMask = (uint64_t{1} << kRadix) - 1;
using Limbs = std::array<int64_t, Integer::kBits / kRadix + 1>;
using Int128 = __int128;

// The matrix of 62 divsteps, which take (f, g) to (f', g'):
// 2^62 · (f', g') = (u·f + v·g, q·f + r·g), with |u| + |v| and |q| + |r| at
// most 2^62.
struct Transition {
  int64_t u, v, q, r;
};

// Takes 62 divsteps and returns their matrix. They depend only on the low 62
// bits of f and g.
//
// A divstep is (δ, f, g) -> (1 - δ, g, (g - f)/2) if δ > 0 and g is odd, and
// otherwise (1 + δ, f, (g + (g mod 2)f)/2). δ is half an odd number, and is
// kept as ζ = -δ - 1/2.
Transition TakeDivsteps(uint64_t& zeta, uint64_t f, uint64_t g) {
  uint64_t u = 1, v = 0, q = 0, r = 1;
  for (int i = 0; i < kRadix; ++i) {
    const uint64_t positive = MaskOf(zeta >> 63);
    const uint64_t odd = MaskOf(g & 1);
    const uint64_t swap = positive & odd;
    const auto step = [&](uint64_t& first, uint64_t& second) {
      second += ((first ^ positive) - positive) & odd;
      first += second & swap;
    };
    step(f, g);
    step(u, q);
    step(v, r);
    zeta = (zeta ^ swap) - 1;
    g >>= 1;
    u <<= 1;
    v <<= 1;
  }
  return {static_cast<int64_t>(u), static_cast<int64_t>(v),
          static_cast<int64_t>(q), static_cast<int64_t>(r)};
}

// Sets (x, y) = (t·(x, y) + (kx, ky)·m) / 2^62, where the division is exact.
[[gnu::always_inline]] inline void Apply(const Transition& t, int n, Limbs& x,
                                         Limbs& y, int64_t kx, int64_t ky,
                                         const Limbs& m) {
  Int128 new_x = 0, new_y = 0;
  for (int i = 0; i < n; ++i, new_x >>= kRadix, new_y >>= kRadix) {
    new_x += Int128{t.u} * x[i] + Int128{t.v} * y[i] + Int128{kx} * m[i];
    new_y += Int128{t.q} * x[i] + Int128{t.r} * y[i] + Int128{ky} * m[i];
    if (i > 0) {
      x[i - 1] = static_cast<int64_t>(new_x & kLimbMask);
      y[i - 1] = static_cast<int64_t>(new_y & kLimbMask);
    }
  }
  x[n - 1] = static_cast<int64_t>(new_x);
  y[n - 1] = static_cast<int64_t>(new_y);
}

Limbs Split(const Integer& value) {
  Limbs limbs;
  for (size_t i = 0; i < limbs.size(); ++i) {
    limbs[i] = value.Bits(kRadix * i, kRadix);
  }
  return limbs;
}

// Returns the value of the first n limbs, modulo 2^1024.
Integer Join(const Limbs& limbs, int n) {
  Integer value;
  const uint64_t sign = MaskOf(static_cast<uint64_t>(limbs[n - 1]) >> 63);
  for (uint64_t& word : value.word) word = sign;
  value.word[0] = limbs[n - 1];
  for (int i = n - 2; i >= 0; --i) {
    value = value * (kLimbMask + 1);
    value.word[0] |= limbs[i];
  }
  return value;
}

}  // namespace

Integer InvertModulo(const Integer& x, const Integer& modulus) {
  const int bits = modulus.BitLengthVartime();
  // d and e are not reduced. Each iteration of the loop below adds at most the
  // modulus to their magnitude, and there are fewer than 64 iterations.
  constexpr int kGrowthBits = 6;
  const int n = (bits + kGrowthBits) / kRadix + 1;
  // The number of divsteps is Wuille's bound for a start at δ = 1/2, which is a
  // fifth below that of Theorem 11.2.
  const int steps = (45907 * bits + 30179) / 19929;
  const Limbs m = Split(modulus);
  const uint64_t negated_inverse = 0 - InverseOfWord(modulus.word[0]);

  // Throughout, f = dx and g = ex modulo m. At the end f = ±1.
  Limbs f = m, g = Split(x), d = {0}, e = {1};
  uint64_t zeta = -1;
  for (int done = 0; done < steps; done += kRadix) {
    const Transition t = TakeDivsteps(zeta, f[0], g[0]);
    // Returns the k that makes a·d + b·e + k·m divisible by 2^62.
    const auto clear = [&](uint64_t a, uint64_t b) -> int64_t {
      return (a * d[0] + b * e[0]) * negated_inverse & kLimbMask;
    };
    Apply(t, n, d, e, clear(t.u, t.v), clear(t.q, t.r), m);
    Apply(t, n, f, g, 0, 0, m);
  }

  const Integer bias = modulus << kGrowthBits;
  const Integer signed_inverse = Join(d, n);
  Integer inverse = Select(static_cast<uint64_t>(f[n - 1]) >> 63,
                           bias - signed_inverse, bias + signed_inverse);
  for (int shift = kGrowthBits; shift >= 0; --shift) {
    inverse = SubtractIfAtLeast(inverse, modulus << shift);
  }
  return inverse;
}

}  // namespace isosign
