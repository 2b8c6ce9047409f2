// Takes isopok signatures apart, and forges variants of them.

#ifndef ISOSIGN_TESTS_SCHEMES_ISOPOK_TESTING_H_
#define ISOSIGN_TESTS_SCHEMES_ISOPOK_TESTING_H_

#include <vector>

#include "core/curve/model.h"
#include "core/schemes/isopok/scheme.h"
#include "core/torsion/decompose.h"
#include "core/torsion/find_basis.h"
#include "tests/support/backends.h"

namespace isosign::testing {

struct Response {
  isopok::Side side;
  size_t round;
  size_t offset;
  ByteView bytes;
};

inline std::vector<Response> ResponsesOf(const isopok::Scheme& scheme,
                                         ByteView signature,
                                         isopok::Side side) {
  size_t offset = kSignatureHeaderSize + 2 * scheme.hash_size();
  const std::vector<isopok::Side> sides =
      scheme.SidesOf(signature.first(offset).last(scheme.hash_size()));
  std::vector<Response> responses;
  for (size_t i = 0; i < sides.size(); ++i) {
    const size_t size = scheme.ResponseSize(sides[i]);
    if (sides[i] == side) {
      responses.push_back({side, i, offset, signature.subspan(offset, size)});
    }
    offset += size;
  }
  return responses;
}

inline isopok::Bottom ReadBottom(const Prime& prime, const Response& response) {
  ByteReader reader(response.bytes);
  const Element e2 = *ReadElement(prime, reader);
  return {e2, *ReadSubgroup(prime, 2, reader)};
}

inline Bytes EncodeBottom(const Prime& prime, const isopok::Bottom& bottom) {
  Bytes bytes = ToBytes(Encode(prime, bottom.e2).Expose());
  Append(bytes, EncodeSubgroup(prime, 2, bottom.kernel).Expose());
  return bytes;
}

// The same isogeny from another model of E2. It opens the same commitments, so
// only the check for the canonical model can refuse it.
inline isopok::Bottom InAnotherModel(const Prime& prime,
                                     const isopok::Bottom& bottom) {
  Inverter inverter;
  const Fp2 a = Fp2::Broadcast(Field(prime, Portable(), 1), bottom.e2);
  const Point kernel = Generator(a, FindBasisVartime(inverter, a, 2).basis, 2,
                                 std::span(&bottom.kernel, 1));
  const Model other = Models(inverter, a).moved();
  const Basis basis = FindBasisVartime(inverter, other.a, 2).basis;
  return {other.a.Values()[0],
          DecomposeKernel(inverter, other.a, basis, 2, other.Map(kernel))[0]};
}

inline Bytes Overwritten(Bytes bytes, size_t offset, ByteView part) {
  std::ranges::copy(part, bytes.begin() + offset);
  return bytes;
}

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_SCHEMES_ISOPOK_TESTING_H_
