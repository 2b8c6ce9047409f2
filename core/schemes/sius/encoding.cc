#include "core/schemes/sius/encoding.h"

#include <array>

namespace isosign::sius {
namespace {

constexpr Element Face::* kFaceParts[] = {
    &Face::a, &Face::message_kernel, &Face::j_ac, &Face::j_mc, &Face::j_amc};

template <class Signature>
auto PartsOf(Signature& s) {
  return std::array{&s.p.re, &s.p.im,          &s.q.re,
                    &s.q.im, &s.difference.re, &s.difference.im};
}

}  // namespace

size_t SignatureSize(const Prime& prime) {
  return BytesForBits(6 * prime.bits);
}

Secret PackSignature(const Prime& prime, const StoredBasis& signature) {
  Secret packed(SignatureSize(prime));
  int start = 0;
  for (const Integer* part : PartsOf(signature)) {
    for (int bit = start / 8 * 8; bit < start + prime.bits; bit += 8) {
      packed.ExposeMutable()[bit / 8] |= part->Bits(bit - start, 8);
    }
    start += prime.bits;
  }
  return packed;
}

std::optional<StoredBasis> UnpackSignature(const Prime& prime, ByteView bytes) {
  if (bytes.size() != SignatureSize(prime)) return std::nullopt;
  StoredBasis signature;
  int start = 0;
  for (Integer* part : PartsOf(signature)) {
    const ByteView span = bytes.first(BytesForBits(start + prime.bits));
    *part = (Integer::FromBytes(span.subspan(start / 8)) >> start % 8)
                .LowBits(prime.bits);
    if (!IsLess(*part, prime.p)) return std::nullopt;
    start += prime.bits;
  }
  if (start % 8 != 0 && bytes.back() >> start % 8 != 0) return std::nullopt;
  return signature;
}

Secret Encode(const Prime& prime, const Face& face) {
  Secret out;
  for (const auto part : kFaceParts)
    out.Append(Encode(prime, face.*part).Expose());
  return out;
}

std::optional<Face> ReadFace(const Prime& prime, ByteReader& reader) {
  Face face;
  for (const auto part : kFaceParts) {
    const std::optional<Element> element = ReadElement(prime, reader);
    if (!element) return std::nullopt;
    face.*part = *element;
  }
  return face;
}

}  // namespace isosign::sius
