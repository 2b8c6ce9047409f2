// Conversions to and from GMP, and numbers that make carries run.

#ifndef ISOSIGN_TESTS_INTEGER_GMP_TESTING_H_
#define ISOSIGN_TESTS_INTEGER_GMP_TESTING_H_

#include <gmpxx.h>

#include <vector>

#include "core/integer/gaussian.h"
#include "gtest/gtest.h"

namespace isosign::testing {

inline mpz_class PowerOfTwo(int exponent) { return mpz_class(1) << exponent; }

// The number must fit the width.
inline integer::Int ToInt(const mpz_class& value, int bits) {
  EXPECT_TRUE(-PowerOfTwo(bits) <= value && value < PowerOfTwo(bits));
  integer::Int out = integer::Int::Undefined(bits);
  for (int i = 0; i < out.words(); ++i) {
    const mpz_class word = (value >> (64 * i)) & (PowerOfTwo(64) - 1);
    out.data()[i] = word.get_ui();
  }
  return out;
}

inline int Length(const mpz_class& value) {
  const mpz_class size = value < 0 ? mpz_class(~value) : value;
  return size == 0 ? 0 : mpz_sizeinbase(size.get_mpz_t(), 2);
}

// In the least width that holds it.
inline integer::Int ToInt(const mpz_class& value) {
  return ToInt(value, Length(value));
}

// Also checks that the value fits the width that it claims.
inline mpz_class ToGmp(const integer::Int& value) {
  mpz_class out = IsNegative(value) ? -1 : 0;
  for (int i = value.words() - 1; i >= 0; --i) {
    out = (out << 64) + value.data()[i];
  }
  EXPECT_LE(Length(out), value.bits());
  return out;
}

class Numbers {
 public:
  Numbers() : random_(gmp_randinit_default) { random_.seed(1); }

  mpz_class Uniform(int bits) { return random_.get_z_bits(bits); }
  int Below(int bound) {
    return mpz_class(random_.get_z_range(bound)).get_si();
  }

  // From 0 to 2^bits - 1: the ends, short numbers, and long runs of equal bits.
  std::vector<mpz_class> Edges(int bits) {
    const mpz_class mask = PowerOfTwo(bits) - 1;
    std::vector<mpz_class> edges = {0,
                                    1 & mask,
                                    mask,
                                    mask >> 1,
                                    mask - (mask >> 1),
                                    Uniform(bits),
                                    Uniform(Below(bits + 1))};
    for (int count = 0; count < 4; ++count) {
      mpz_class runs = 0;
      for (int run = 0; run < 4; ++run) {
        const int at = Below(bits + 1);
        runs ^= PowerOfTwo(run % 2 == 0 ? at : at / 64 * 64) - 1;
      }
      edges.push_back(runs);
    }
    return edges;
  }

  // The same, with their negative twins down to -2^bits.
  std::vector<mpz_class> SignedEdges(int bits) {
    std::vector<mpz_class> edges = Edges(bits);
    for (const mpz_class& edge : Edges(bits)) edges.emplace_back(~edge);
    return edges;
  }

 private:
  gmp_randclass random_;
};

// Widths at and around the ends of words.
inline constexpr int kWidths[] = {1,   7,   62,  63,  64,  65,
                                  127, 128, 200, 383, 1181};

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_INTEGER_GMP_TESTING_H_
