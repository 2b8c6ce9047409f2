// Computes products and powers modulo a secret odd number, in constant time.

#ifndef ISOSIGN_CORE_INTEGER_ODD_MODULUS_H_
#define ISOSIGN_CORE_INTEGER_ODD_MODULUS_H_

#include <cstdint>

#include "core/integer/divisor.h"
#include "core/integer/int.h"

namespace isosign::integer {

// Arithmetic modulo one odd number. Operands and results are from 0 to
// modulus - 1.
class OddModulus {
 public:
  // The modulus must be at least 3, and its width must be below 1216 bits.
  explicit OddModulus(const Divisor& modulus);

  const Int& value() const { return value_; }

  Int Multiply(const Int& a, const Int& b) const;
  // Returns base^exponent. The exponent must not be negative, and may be
  // secret.
  Int Power(const Int& base, const Int& exponent) const;

 private:
  // Computes a·b/R modulo the modulus, where R is 2^(64·value_.words()). `out`
  // may be `a` or `b`.
  void MontgomeryProduct(uint64_t* out, const uint64_t* a,
                         const uint64_t* b) const;

  Int value_;
  // The Montgomery constant -1/value_ modulo 2^64.
  uint64_t negated_inverse_;
  Int r_squared_;
};

}  // namespace isosign::integer

#endif  // ISOSIGN_CORE_INTEGER_ODD_MODULUS_H_
