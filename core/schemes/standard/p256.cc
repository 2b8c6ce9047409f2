#include "core/schemes/standard/p256.h"

#include <openssl/crypto.h>
#include <openssl/obj_mac.h>

#include "core/base/check.h"
#include "core/schemes/standard/error_scope.h"

namespace isosign::p256 {
namespace {

const BIGNUM* Order() { return EC_GROUP_get0_order(Group()); }

}  // namespace

const EC_GROUP* Group() {
  static const EC_GROUP* const kGroup =
      EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
  ISOSIGN_CHECK(kGroup != nullptr);
  return kGroup;
}

Number NewNumber(ByteView big_endian) {
  Number number(big_endian.empty()
                    ? BN_new()
                    : BN_bin2bn(big_endian.data(), big_endian.size(), nullptr));
  ISOSIGN_CHECK(number != nullptr);
  return number;
}

Scratch NewScratch() {
  Scratch scratch(BN_CTX_new());
  ISOSIGN_CHECK(scratch != nullptr);
  return scratch;
}

Scalar::Scalar(ByteView big_endian) : value_(NewNumber(big_endian)) {
  BN_set_flags(value_.get(), BN_FLG_CONSTTIME);
}

std::optional<Scalar> Scalar::Decode(ByteView bytes) {
  if (bytes.size() != kScalarSize) return std::nullopt;
  Scalar scalar(bytes);
  if (BN_cmp(scalar.value_.get(), Order()) >= 0) return std::nullopt;
  return scalar;
}

Scalar Scalar::Derive(Xof& source) {
  const Scalar wide(source.FinishSecret(kScalarSize + 16).Expose());
  Scalar reduced;
  ISOSIGN_CHECK(BN_nnmod(reduced.value_.get(), wide.value_.get(), Order(),
                         NewScratch().get()) == 1);
  return reduced;
}

Secret Scalar::Encode() const {
  Secret bytes(kScalarSize);
  ISOSIGN_CHECK(BN_bn2binpad(value_.get(), bytes.ExposeMutable().data(),
                             kScalarSize) > 0);
  return bytes;
}

bool Scalar::IsZero() const { return BN_is_zero(value_.get()) == 1; }

Scalar operator+(const Scalar& a, const Scalar& b) {
  Scalar sum;
  ISOSIGN_CHECK(BN_mod_add_quick(sum.value_.get(), a.value_.get(),
                                 b.value_.get(), Order()) == 1);
  return sum;
}

Scalar operator*(const Scalar& a, const Scalar& b) {
  // Only a is put in Montgomery form, since (aR)·b·R^-1 = ab.
  BN_MONT_CTX* const montgomery = EC_GROUP_get_mont_data(Group());
  const Scratch scratch = NewScratch();
  Scalar product;
  BIGNUM* const out = product.value_.get();
  ISOSIGN_CHECK(
      BN_to_montgomery(out, a.value_.get(), montgomery, scratch.get()) == 1 &&
      BN_mod_mul_montgomery(out, out, b.value_.get(), montgomery,
                            scratch.get()) == 1);
  return product;
}

Point::Point() : point_(EC_POINT_new(Group())) {
  ISOSIGN_CHECK(point_ != nullptr);
}

const Point& Point::Generator() {
  static const Point* const kGenerator = [] {
    auto* generator = new Point;
    ISOSIGN_CHECK(EC_POINT_copy(generator->point_.get(),
                                EC_GROUP_get0_generator(Group())) == 1);
    return generator;
  }();
  return *kGenerator;
}

std::optional<Point> Point::Decode(ByteView bytes) {
  // Check the size, since OpenSSL would also accept the identity (1 byte) and
  // two forms of 65 bytes.
  if (bytes.size() != kPointSize) return std::nullopt;
  const OpenSslErrorScope errors;
  Point point;
  if (EC_POINT_oct2point(Group(), point.point_.get(), bytes.data(),
                         bytes.size(), nullptr) != 1) {
    return std::nullopt;
  }
  return point;
}

Secret Point::EncodeAs(point_conversion_form_t form, size_t size) const {
  Secret bytes(size);
  ISOSIGN_CHECK(EC_POINT_point2oct(Group(), point_.get(), form,
                                   bytes.ExposeMutable().data(), size,
                                   nullptr) == size);
  return bytes;
}

Bytes Point::Encode() const {
  return ToBytes(EncodeAs(POINT_CONVERSION_COMPRESSED, kPointSize).Expose());
}

Bytes Point::EncodeUncompressed() const {
  return ToBytes(
      EncodeAs(POINT_CONVERSION_UNCOMPRESSED, 2 * kPointSize - 1).Expose());
}

bool Point::HasEncoding(ByteView bytes) const {
  const Secret own = EncodeAs(POINT_CONVERSION_COMPRESSED, kPointSize);
  return bytes.size() == kPointSize &&
         CRYPTO_memcmp(own.Expose().data(), bytes.data(), kPointSize) == 0;
}

Point operator*(const Scalar& k, const Point& point) {
  Point multiple;
  EC_POINT* const out = multiple.point_.get();
  // OpenSSL has a table for the generator, which is several times faster.
  const int result =
      &point == &Point::Generator()
          ? EC_POINT_mul(Group(), out, k.value_.get(), nullptr, nullptr,
                         nullptr)
          : EC_POINT_mul(Group(), out, nullptr, point.point_.get(),
                         k.value_.get(), nullptr);
  ISOSIGN_CHECK(result == 1);
  return multiple;
}

Point operator+(const Point& p, const Point& q) {
  Point sum;
  ISOSIGN_CHECK(EC_POINT_add(Group(), sum.point_.get(), p.point_.get(),
                             q.point_.get(), nullptr) == 1);
  return sum;
}

Point operator-(const Point& p, const Point& q) {
  Point negated;
  ISOSIGN_CHECK(EC_POINT_copy(negated.point_.get(), q.point_.get()) == 1 &&
                EC_POINT_invert(Group(), negated.point_.get(), nullptr) == 1);
  return p + negated;
}

bool operator==(const Point& p, const Point& q) {
  return EC_POINT_cmp(Group(), p.point_.get(), q.point_.get(), nullptr) == 0;
}

}  // namespace isosign::p256
