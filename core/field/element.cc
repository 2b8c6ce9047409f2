#include "core/field/element.h"

#include "core/base/declassify.h"

namespace isosign {

std::optional<Integer> ReadBelow(const Integer& bound, size_t size,
                                 ByteReader& reader) {
  const std::optional<ByteView> bytes = reader.Take(size);
  if (!bytes) return std::nullopt;
  const Integer value = Integer::FromBytes(*bytes);
  // A valid secret is always in range, so this bit reveals nothing about it.
  if (!Declassified(IsLess(value, bound))) return std::nullopt;
  return value;
}

uint64_t IsEqual(const Element& a, const Element& b) {
  return IsEqual(a.re, b.re) & IsEqual(a.im, b.im);
}

uint64_t IsLess(const Element& a, const Element& b) {
  return IsLess(a.re, b.re) | (IsEqual(a.re, b.re) & IsLess(a.im, b.im));
}

Secret Encode(const Prime& prime, const Element& element) {
  Secret out(prime.fp2_size());
  element.re.ToBytes(out.ExposeMutable().first(prime.fp_size()));
  element.im.ToBytes(out.ExposeMutable().last(prime.fp_size()));
  return out;
}

std::optional<Element> ReadElement(const Prime& prime, ByteReader& reader) {
  const std::optional<Integer> re = ReadBelow(prime.p, prime.fp_size(), reader);
  const std::optional<Integer> im = ReadBelow(prime.p, prime.fp_size(), reader);
  if (!re || !im) return std::nullopt;
  return Element{*re, *im};
}

size_t ScalarSize(const Prime& prime, int ell) {
  return BytesForBits(prime.ScalarBits(ell));
}

Secret EncodeScalar(const Prime& prime, int ell, const Integer& scalar) {
  Secret out(ScalarSize(prime, ell));
  scalar.ToBytes(out.ExposeMutable());
  return out;
}

std::optional<Integer> ReadScalar(const Prime& prime, int ell,
                                  ByteReader& reader) {
  return ReadBelow(prime.Order(ell), ScalarSize(prime, ell), reader);
}

}  // namespace isosign
