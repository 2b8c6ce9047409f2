#include "core/schemes/sidh_sign/transcript.h"

namespace isosign::sidh_sign {

size_t OpeningSize(const Prime& prime, Side side) {
  return (side == kBottom ? 1 : 4) * prime.fp2_size() +
         SubgroupSize(prime, ResponseEll(side));
}

void AppendOpening(const Prime& prime, Side side, const Opening& opening,
                   Bytes& out) {
  Append(out, Encode(prime, opening.e2).Expose());
  Append(out,
         EncodeSubgroup(prime, ResponseEll(side), opening.response).Expose());
  if (side == kVerticals) Append(out, Encode(prime, opening.image).Expose());
}

bool ReadOpening(const Prime& prime, Side side, ByteReader& reader,
                 Opening& opening) {
  const std::optional<Element> e2 = ReadElement(prime, reader);
  const std::optional<Subgroup> response =
      ReadSubgroup(prime, ResponseEll(side), reader);
  const std::optional<StoredBasis> image =
      side == kVerticals ? ReadBasis(prime, reader) : StoredBasis{};
  if (!e2 || !response || !image) return false;
  opening = {*e2, *image, *response};
  return true;
}

}  // namespace isosign::sidh_sign
