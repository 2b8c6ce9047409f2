// These functions mark the places where a value that was derived from a secret
// becomes public.
//
// The constant-time checks (tests/constant_time/) mark secrets as undefined
// memory, so a checker reports any branch or address that depends on one.
// Declassifying a value removes that mark. Every call must have a comment that
// says why the value is safe to reveal.

#ifndef ISOSIGN_CORE_BASE_DECLASSIFY_H_
#define ISOSIGN_CORE_BASE_DECLASSIFY_H_

#include <concepts>
#include <cstddef>

#include "core/base/bytes.h"

namespace isosign {

// Marks `size` bytes at `data` as public. The library's definition does
// nothing. It has an object file to itself, so that the constant-time checks
// can link their own definition in its place and still run exactly the code
// that is released.
void Declassify(const void* data, size_t size);

// These return their argument, marked as public.
template <std::integral T>
T Declassified(T value) {
  Declassify(&value, sizeof(value));
  return value;
}

inline Bytes Declassified(Bytes bytes) {
  Declassify(bytes.data(), bytes.size());
  return bytes;
}

}  // namespace isosign

#endif  // ISOSIGN_CORE_BASE_DECLASSIFY_H_
