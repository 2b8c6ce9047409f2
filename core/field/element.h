// Defines an element of Fp² as it is stored between the engine's steps, which
// is the same for every backend, and the wire encodings of elements and
// scalars.

#ifndef ISOSIGN_CORE_FIELD_ELEMENT_H_
#define ISOSIGN_CORE_FIELD_ELEMENT_H_

#include <cstdint>
#include <optional>

#include "core/base/bytes.h"
#include "core/base/secret.h"
#include "core/field/integer.h"
#include "core/field/prime.h"

namespace isosign {

// The element re + im·i, with both parts in [0, p).
struct Element {
  Integer re;
  Integer im;
};

// These compare in constant time, and return 1 or 0. The order is
// lexicographic, by (re, im).
uint64_t IsEqual(const Element& a, const Element& b);
uint64_t IsLess(const Element& a, const Element& b);

// Reads a little-endian number of `size` bytes. Returns nullopt if the reader
// runs out or the number is not below `bound`.
std::optional<Integer> ReadBelow(const Integer& bound, size_t size,
                                 ByteReader& reader);

// Encodes an element as its real part and then its imaginary part, each
// little-endian in prime.fp_size() bytes. Encodings are secret until a scheme
// chooses to send them.
Secret Encode(const Prime& prime, const Element& element);

// Reads what Encode writes. Returns nullopt if the reader runs out or a part is
// not below p.
std::optional<Element> ReadElement(const Prime& prime, ByteReader& reader);

// Returns the size of an encoded scalar: the fewest bytes that hold every
// number below ℓ^e.
size_t ScalarSize(const Prime& prime, int ell);
// Encodes a scalar below ℓ^e, little-endian in ScalarSize bytes.
Secret EncodeScalar(const Prime& prime, int ell, const Integer& scalar);
// Reads what EncodeScalar writes. Returns nullopt if the reader runs out or the
// scalar is not below ℓ^e.
std::optional<Integer> ReadScalar(const Prime& prime, int ell,
                                  ByteReader& reader);

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_ELEMENT_H_
