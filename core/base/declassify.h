// The places where a value that came from a secret becomes public.
//
// The constant-time checks (tests/constant_time/) mark secrets as undefined
// memory, so a checker reports any branch or address that depends on one. Each
// call here lifts that mark, and must say why the value is safe to show.

#ifndef ISOSIGN_CORE_BASE_DECLASSIFY_H_
#define ISOSIGN_CORE_BASE_DECLASSIFY_H_

#include <concepts>
#include <cstddef>

#include "core/base/bytes.h"

namespace isosign {

// Does nothing. It has an object file to itself, so the checks can link their
// own in its place and still run the very code that is released.
void Declassify(const void* data, size_t size);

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
