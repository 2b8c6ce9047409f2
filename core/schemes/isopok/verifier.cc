// Implements isopok's verification.

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "core/schemes/isopok/scheme.h"

namespace isosign::isopok {
namespace {

// What a response gives for one commitment, C2 or C3. If the verifier can
// compute the curve, this holds r2 or r3, and `j` points to where a step will
// put the curve's j-invariant. Otherwise it holds the commitment itself, and
// `j` is null.
struct Opening {
  Bytes r_or_commitment;
  const Element* j = nullptr;
};

// The parsed responses of a signature.
struct Responses {
  std::vector<VerticalRound> verticals;
  std::vector<BottomRound> bottoms;
  // The openings of C2 and C3 for each round. They point into the two vectors
  // above, which must therefore not be reallocated.
  std::vector<Opening> e2;
  std::vector<Opening> e3;
};

class IsopokVerifier final : public Verifier {
 public:
  IsopokVerifier(const Scheme& scheme, Bytes public_key,
                 const VerifyingKey& key)
      : scheme_(scheme), public_key_(std::move(public_key)), key_(key) {}

  Task<Verdict> Verify(Statement statement, Bytes signature) const override {
    const Verdict header = scheme_.CheckHeader(public_key_, signature);
    if (!header.valid()) co_return header;
    ByteReader reader(ByteView(signature).subspan(kSignatureHeaderSize));
    const std::optional<ByteView> salt = reader.Take(scheme_.hash_size());
    const std::optional<ByteView> h = reader.Take(scheme_.hash_size());
    const std::vector<Side> sides =
        h ? scheme_.SidesOf(*h) : std::vector<Side>();
    size_t expected = 0;
    for (const Side side : sides) expected += scheme_.ResponseSize(side);
    if (!h || reader.remaining() != expected) {
      co_return Verdict::Invalid("the signature has the wrong length");
    }

    Responses responses;
    responses.verticals.reserve(scheme_.rounds);
    responses.bottoms.reserve(scheme_.rounds);
    for (size_t i = 0; i < scheme_.rounds; ++i) {
      if (!ReadResponse(reader, *salt, i, sides[i], responses)) {
        co_return Verdict::Invalid("a number in the signature is out of range");
      }
    }
    const bool walked =
        co_await (scheme_.steps.walk_bottom.On(responses.bottoms) +
                  scheme_.steps.walk_vertical.On(responses.verticals));
    if (!walked) {
      co_return Verdict::Invalid(
          "a curve in the signature is not canonical, or has no torsion basis");
    }

    std::vector<Commitments> commitments(scheme_.rounds);
    for (size_t i = 0; i < scheme_.rounds; ++i) {
      const auto& [r2, j2] = responses.e2[i];
      const auto& [r3, j3] = responses.e3[i];
      commitments[i].c2 = j2 ? scheme_.CommitToE2(*salt, i, r2, *j2) : r2;
      commitments[i].c3 = j3 ? scheme_.CommitToE3(*salt, i, r3, *j3) : r3;
    }
    if (!std::ranges::equal(
            scheme_.Challenge(public_key_, statement, *salt, commitments),
            *h)) {
      co_return Verdict::Invalid(
          "the signature does not match this message, context and key");
    }
    co_return Verdict::Valid();
  }

 private:
  // Parses one round's response into `out`. The reader must hold the whole
  // response. Returns false if a number is out of range.
  bool ReadResponse(ByteReader& reader, ByteView salt, size_t round, Side side,
                    Responses& out) const {
    const auto take_r = [&] {
      return ToBytes(*reader.Take(scheme_.seed_size()));
    };
    const auto take_commitment = [&] {
      return ToBytes(*reader.Take(scheme_.hash_size()));
    };
    switch (side) {
      case Side::kLeft: {
        const LeftSide left = scheme_.Expand(salt, round, take_r());
        out.verticals.push_back({&key_.e0, left.psi});
        out.e2.push_back({ToBytes(left.r2.Expose()), &out.verticals.back().j});
        out.e3.push_back({take_commitment()});
        break;
      }
      case Side::kBottom: {
        const std::optional<Element> e2 = ReadElement(scheme_.prime, reader);
        const std::optional<Subgroup> kernel =
            ReadSubgroup(scheme_.prime, 2, reader);
        if (!e2 || !kernel) return false;
        out.bottoms.push_back({{*e2, *kernel}});
        out.e2.push_back({take_r(), &out.bottoms.back().j2});
        out.e3.push_back({take_r(), &out.bottoms.back().j3});
        break;
      }
      case Side::kRight: {
        const std::optional<Subgroup> kernel =
            ReadSubgroup(scheme_.prime, 3, reader);
        if (!kernel) return false;
        out.verticals.push_back({&key_.e1, *kernel});
        out.e3.push_back({take_r(), &out.verticals.back().j});
        out.e2.push_back({take_commitment()});
        break;
      }
    }
    return true;
  }

  const Scheme& scheme_;
  Bytes public_key_;
  VerifyingKey key_;
};

}  // namespace

Task<std::shared_ptr<const Verifier>> Scheme::LoadVerifier(
    Bytes public_key) const {
  const ByteView body = co_await UnwrapKey(public_key);
  ByteReader reader(body);
  const std::optional<Element> a = ReadElement(prime, reader);
  if (!a) co_return BadPublicKey("a coordinate is not below p");
  VerifyingKey key;
  key.e1.a = *a;
  const bool sound = co_await steps.check_key.On(key);
  if (!sound) {
    co_return BadPublicKey(
        "it is not the canonical model of a supersingular curve");
  }
  co_return std::make_shared<IsopokVerifier>(*this, std::move(public_key), key);
}

}  // namespace isosign::isopok
