#include "core/schemes/chaum/hash_to_curve.h"

#include <cstdint>
#include <optional>
#include <utility>

#include "core/base/check.h"
#include "core/base/hash.h"

namespace isosign::p256 {
namespace {

// The suite's L: the number of bytes of hash that make one field element.
constexpr size_t kElementBytes = 48;

// An element of P-256's base field. Its arithmetic takes variable time, so it
// is only for public values.
class Element {
 public:
  explicit Element(ByteView big_endian = {}) : value_(NewNumber(big_endian)) {
    ISOSIGN_CHECK(BN_nnmod(get(), get(), Modulus(), NewScratch().get()) == 1);
  }

  static Element Small(uint8_t value) { return Element(ByteView(&value, 1)); }
  static Element CurveB() {
    Element b;
    ISOSIGN_CHECK(
        EC_GROUP_get_curve(Group(), nullptr, nullptr, b.get(), nullptr) == 1);
    return b;
  }

  Element operator+(const Element& b) const { return Apply(BN_mod_add, b); }
  Element operator-(const Element& b) const { return Apply(BN_mod_sub, b); }
  Element operator*(const Element& b) const { return Apply(BN_mod_mul, b); }
  Element operator/(const Element& b) const {
    Element inverse;
    ISOSIGN_CHECK(BN_mod_inverse(inverse.get(), b.get(), Modulus(), nullptr) !=
                  nullptr);
    return *this * inverse;
  }

  bool IsZero() const { return BN_is_zero(get()) == 1; }
  // Returns the RFC's sgn0.
  bool IsOdd() const { return BN_is_odd(get()) == 1; }

  // Returns the point with this x whose y has the given parity, or nullopt if
  // the curve has no point with this x.
  std::optional<Point> Lift(bool odd) const {
    Bytes compressed(kPointSize);
    compressed[0] = odd ? 3 : 2;
    ISOSIGN_CHECK(BN_bn2binpad(get(), &compressed[1], kPointSize - 1) > 0);
    return Point::Decode(compressed);
  }

 private:
  static const BIGNUM* Modulus() { return EC_GROUP_get0_field(Group()); }
  BIGNUM* get() const { return value_.get(); }

  Element Apply(decltype(BN_mod_mul) operation, const Element& b) const {
    Element result;
    ISOSIGN_CHECK(operation(result.get(), get(), b.get(), Modulus(),
                            NewScratch().get()) == 1);
    return result;
  }

  Number value_;
};

// Computes the simplified Shallue-van de Woestijne-Ulas map (section 6.6.2) to
// y² = g(x) = x³ + Ax + B, with A = -3 and Z = -10.
Point MapToCurve(const Element& u) {
  const Element three = Element::Small(3);
  const Element ten = Element::Small(10);
  const Element b = Element::CurveB();
  const Element zu2 = Element() - ten * u * u;
  const Element t = zu2 * zu2 + zu2;
  // x1 = (-B/A)(1 + 1/t), or B/(ZA) when t = 0.
  const Element x1 = t.IsZero() ? b / (three * ten)
                                : b * (t + Element::Small(1)) / (three * t);
  std::optional<Point> point = x1.Lift(u.IsOdd());
  // g(Zu²·x1) = (Zu²)³·g(x1) and Z is not a square, so either x1 or Zu²·x1 is
  // the x of a point.
  if (!point) point = (zu2 * x1).Lift(u.IsOdd());
  ISOSIGN_CHECK(point.has_value());
  return *std::move(point);
}

// Returns SHA-256(`prefix` || `counter` || DST_prime).
Bytes HashBlock(Bytes prefix, uint8_t counter, ByteView tag) {
  prefix.push_back(counter);
  Append(prefix, tag);
  prefix.push_back(tag.size());
  return Digest(DigestKind::kSha256, prefix);
}

}  // namespace

Bytes ExpandMessage(ByteView message, ByteView tag, size_t size) {
  constexpr size_t kInputBlockSize = 64;
  const size_t digest_size = DigestSize(DigestKind::kSha256);
  ISOSIGN_CHECK(tag.size() <= 255 && size <= 255 * digest_size);

  Bytes padded(kInputBlockSize);
  Append(padded, message);
  padded.push_back(size >> 8);
  padded.push_back(size & 0xff);
  const Bytes first = HashBlock(std::move(padded), 0, tag);

  Bytes out;
  Bytes block(digest_size);
  for (uint8_t counter = 1; out.size() < size; ++counter) {
    for (size_t i = 0; i < digest_size; ++i) block[i] ^= first[i];
    block = HashBlock(block, counter, tag);
    Append(out, block);
  }
  out.resize(size);
  return out;
}

Point HashToCurveVartime(ByteView message, ByteView tag) {
  const Bytes uniform = ExpandMessage(message, tag, 2 * kElementBytes);
  // The cofactor is 1, so there is none to clear.
  return MapToCurve(Element(ByteView(uniform).first(kElementBytes))) +
         MapToCurve(Element(ByteView(uniform).last(kElementBytes)));
}

}  // namespace isosign::p256
