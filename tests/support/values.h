// Makes inputs for tests of the arithmetic.

#ifndef ISOSIGN_TESTS_SUPPORT_VALUES_H_
#define ISOSIGN_TESTS_SUPPORT_VALUES_H_

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "core/curve/curve.h"

namespace isosign::testing {

// The hex is big-endian, with no prefix.
Integer IntegerFromHex(const std::string& hex);

class Random {
 public:
  explicit Random(uint64_t seed = 1) : engine_(seed) {}

  Integer Below(const Integer& bound);
  std::vector<Integer> ManyBelow(const Integer& bound, size_t count);
  Element InField(const Prime& prime) {
    return {Below(prime.p), Below(prime.p)};
  }
  Bytes String(size_t size);
  uint64_t operator()() { return engine_(); }

 private:
  std::mt19937_64 engine_;
};

// Returns every scalar below a small bound.
std::vector<Integer> AllBelow(const Integer& bound);

// Returns the value of each round, or zero for a zero denominator.
std::vector<Element> Evaluate(const Fraction& fraction);
std::vector<Element> ValuesOf(const Fp2& column);
std::vector<bool> BitsOf(const Mask& mask, size_t size);

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_SUPPORT_VALUES_H_
