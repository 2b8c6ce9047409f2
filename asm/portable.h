// Implements multi-word arithmetic for words.h in plain C++. The assembly is
// tested against this code. An output may be the same array as an input, except
// in Product.

#ifndef ISOSIGN_ASM_PORTABLE_H_
#define ISOSIGN_ASM_PORTABLE_H_

#include <cstdint>

#include "asm/unroll.h"

namespace isosign {

class PortableWords {
 public:
  // Computes a + b.
  template <int n>
  static void Add(uint64_t* out, const uint64_t* a, const uint64_t* b) {
    Chain<n>(out, [&](int i) { return Signed{a[i]} + b[i]; });
  }

  // Computes a - b. Returns all ones if that is negative, and zero if not.
  template <int n>
  static uint64_t Subtract(uint64_t* out, const uint64_t* a,
                           const uint64_t* b) {
    return Chain<n>(out, [&](int i) { return Signed{a[i]} - b[i]; });
  }

  // Computes a + b - c.
  template <int n>
  static void AddSubtract(uint64_t* out, const uint64_t* a, const uint64_t* b,
                          const uint64_t* c) {
    Chain<n>(out, [&](int i) { return Signed{a[i]} + b[i] - c[i]; });
  }

  // Computes a - b - c.
  template <int n>
  static void SubtractBoth(uint64_t* out, const uint64_t* a, const uint64_t* b,
                           const uint64_t* c) {
    Chain<n>(out, [&](int i) { return Signed{a[i]} - b[i] - c[i]; });
  }

  // Computes the 2n words of a · b.
  template <class M>
  [[gnu::noinline]] static void Product(uint64_t* out, const uint64_t* a,
                                        const uint64_t* b) {
    constexpr int n = M::kLimbs;
    for (int i = 0; i < n; ++i) out[i] = 0;
    for (int i = 0; i < n; ++i) out[i + n] = AddRow<n>(out + i, b, a[i]);
  }

  // Computes the Montgomery reduction t / R modulo p, in [0, 2p), for t in
  // [0, pR). Overwrites t. Row i adds qp = q(p + 1) - q to clear word i, which
  // is not read again.
  template <class M>
  [[gnu::noinline]] static void Reduce(uint64_t* out, uint64_t* t) {
    constexpr int n = M::kLimbs;
    constexpr int z = M::kZeroLimbs;
    constexpr const uint64_t* kRow =
        z > 0 ? M::kPlusOne.limb + z : M::template kMultiple<1>.limb;
    Unsigned carry = 0;
    for (int i = 0; i < n; ++i, carry >>= 64) {
      carry += AddRow<n - z>(t + i + z, kRow, t[i] * M::kNegatedInverse);
      carry += t[i + n];
      t[i + n] = static_cast<uint64_t>(carry);
    }
    for (int i = 0; i < n; ++i) out[i] = t[i + n];
  }

 private:
  using Signed = __int128;
  using Unsigned = unsigned __int128;

  // Writes the n sums column(i) to `out` as words, propagating the carries.
  // Returns the last carry.
  template <int n, class Columns>
  static uint64_t Chain(uint64_t* out, Columns column) {
    Signed carry = 0;
    for (int i = 0; i < n; ++i, carry >>= 64) {
      carry += column(i);
      out[i] = static_cast<uint64_t>(carry);
    }
    return static_cast<uint64_t>(carry);
  }

  // Adds factor · row to `sum`, and returns the word that overflows.
  template <int n>
  [[gnu::always_inline]] static uint64_t AddRow(uint64_t* sum,
                                                const uint64_t* row,
                                                uint64_t factor) {
    uint64_t carry = 0;
    ISOSIGN_UNROLL
    for (int j = 0; j < n; ++j) {
      const Unsigned column = Unsigned{row[j]} * factor + sum[j] + carry;
      sum[j] = static_cast<uint64_t>(column);
      carry = static_cast<uint64_t>(column >> 64);
    }
    return carry;
  }
};

}  // namespace isosign

#endif  // ISOSIGN_ASM_PORTABLE_H_
