// An element of Fp² as it is kept between steps and sent on the wire: the same
// for every backend.

#ifndef ISOSIGN_CORE_FIELD_ELEMENT_H_
#define ISOSIGN_CORE_FIELD_ELEMENT_H_

#include <cstdint>
#include <optional>

#include "core/base/bytes.h"
#include "core/base/secret.h"
#include "core/field/integer.h"
#include "core/field/prime.h"

namespace isosign {

// re + im·i, with both in [0, p).
struct Element {
  Integer re;
  Integer im;
};

// These give 1 or 0, in constant time. The order is by (re, im).
uint64_t IsEqual(const Element& a, const Element& b);
uint64_t IsLess(const Element& a, const Element& b);

// A little-endian number of `size` bytes. Nothing if the reader runs out or the
// number is not below `bound`.
std::optional<Integer> ReadBelow(const Integer& bound, size_t size,
                                 ByteReader& reader);

// re || im, each little-endian in prime.fp_size() bytes. Encodings are secret
// until a scheme chooses to send them.
Secret Encode(const Prime& prime, const Element& element);

// Nothing if the reader runs out or a part is not below p.
std::optional<Element> ReadElement(const Prime& prime, ByteReader& reader);

// A scalar below ℓ^e, little-endian in the fewest bytes that hold them all.
size_t ScalarSize(const Prime& prime, int ell);
Secret EncodeScalar(const Prime& prime, int ell, const Integer& scalar);
// Nothing if the reader runs out or the scalar is not below ℓ^e.
std::optional<Integer> ReadScalar(const Prime& prime, int ell,
                                  ByteReader& reader);

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_ELEMENT_H_
