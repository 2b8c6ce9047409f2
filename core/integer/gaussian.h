// Provides arithmetic on Gaussian integers, in constant time. The same few
// functions are overloaded for Int, so that one algorithm can serve both rings.

#ifndef ISOSIGN_CORE_INTEGER_GAUSSIAN_H_
#define ISOSIGN_CORE_INTEGER_GAUSSIAN_H_

#include <algorithm>
#include <cstdint>

#include "core/integer/int.h"

namespace isosign::integer {

struct Gaussian {
  int bits() const { return std::max(re.bits(), im.bits()); }
  Gaussian Narrow(int bits) const { return {re.Narrow(bits), im.Narrow(bits)}; }

  Int re;
  Int im;
};

// Applies a function of integers to each part.
template <class Function>
Gaussian EachPart(const Gaussian& a, Function function) {
  return {function(a.re), function(a.im)};
}
template <class Function>
Int EachPart(const Int& a, Function function) {
  return function(a);
}

inline Gaussian operator+(const Gaussian& a, const Gaussian& b) {
  return {a.re + b.re, a.im + b.im};
}
inline Gaussian operator-(const Gaussian& a, const Gaussian& b) {
  return {a.re - b.re, a.im - b.im};
}
inline Gaussian operator-(const Gaussian& a) { return {-a.re, -a.im}; }
inline Gaussian operator*(const Gaussian& a, const Gaussian& b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
inline Gaussian operator*(const Gaussian& a, const Int& b) {
  return {a.re * b, a.im * b};
}
inline Gaussian operator<<(const Gaussian& a, int count) {
  return {a.re << count, a.im << count};
}
inline Gaussian operator>>(const Gaussian& a, int count) {
  return {a.re >> count, a.im >> count};
}

inline Gaussian Conjugate(const Gaussian& a) { return {a.re, -a.im}; }
inline Int Conjugate(const Int& a) { return a; }

// Returns the real part of conj(a)·b.
inline Int Dot(const Gaussian& a, const Gaussian& b) {
  return a.re * b.re + a.im * b.im;
}
inline Int Dot(const Int& a, const Int& b) { return a * b; }

// Returns |a|².
inline Int Norm(const Gaussian& a) { return Dot(a, a); }
inline Int Norm(const Int& a) { return a * a; }

inline uint64_t IsZero(const Gaussian& a) {
  return IsZero(a.re) & IsZero(a.im);
}

inline Gaussian Select(uint64_t bit, const Gaussian& if_one,
                       const Gaussian& if_zero) {
  return {Select(bit, if_one.re, if_zero.re),
          Select(bit, if_one.im, if_zero.im)};
}
inline void SwapIf(uint64_t bit, Gaussian& a, Gaussian& b) {
  SwapIf(bit, a.re, b.re);
  SwapIf(bit, a.im, b.im);
}

// Returns the power of i whose product with `a` has no negative part.
inline Gaussian UnitToFirstQuadrant(const Gaussian& a) {
  const uint64_t turn = IsNegative(a.re) ^ IsNegative(a.im);
  const Int sign = NegateIf(IsNegative(a.re), 1);
  return {Select(turn, 0, sign), Select(turn, sign, 0)};
}

}  // namespace isosign::integer

#endif  // ISOSIGN_CORE_INTEGER_GAUSSIAN_H_
