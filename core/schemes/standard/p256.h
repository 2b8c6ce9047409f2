// Wraps OpenSSL's group of NIST P-256 in operators, so that formulas can be
// written as in the papers.
//
// Secrets go through the same functions as in OpenSSL's own ECDSA and ECDH:
// Montgomery products, the fixed-width modular sum, and multiplication by one
// scalar at a time (OpenSSL's sum of two multiples may run in variable time).
// Scalar and Point both wipe their memory.

#ifndef ISOSIGN_CORE_SCHEMES_STANDARD_P256_H_
#define ISOSIGN_CORE_SCHEMES_STANDARD_P256_H_

#include <openssl/bn.h>
#include <openssl/ec.h>

#include <cstddef>
#include <optional>

#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "core/base/openssl.h"
#include "core/base/secret.h"

namespace isosign::p256 {

inline constexpr size_t kScalarSize = 32;
inline constexpr size_t kPointSize = 33;

using Number = Owned<BIGNUM, BN_clear_free>;
using Scratch = Owned<BN_CTX, BN_CTX_free>;

const EC_GROUP* Group();
Number NewNumber(ByteView big_endian = {});
Scratch NewScratch();

class Point;

// An integer modulo the group's order n.
class Scalar {
 public:
  // Decodes a scalar. Returns nullopt unless `bytes` are exactly kScalarSize
  // big-endian bytes of a value below n.
  static std::optional<Scalar> Decode(ByteView bytes);
  // Reduces 48 big-endian bytes from `source` modulo n. The result is within
  // 2^-128 of uniform.
  static Scalar Derive(Xof& source);

  Scalar Copy() const { return Scalar(Encode().Expose()); }
  Secret Encode() const;
  bool IsZero() const;

  friend Scalar operator+(const Scalar& a, const Scalar& b);
  friend Scalar operator*(const Scalar& a, const Scalar& b);
  friend Point operator*(const Scalar& k, const Point& point);

 private:
  explicit Scalar(ByteView big_endian = {});

  Number value_;
};

// A point of P-256, which may be the identity.
class Point {
 public:
  static const Point& Generator();
  // Decodes a point. Returns nullopt unless `bytes` are exactly the kPointSize
  // bytes of SEC 1's compressed form. The identity has no such form, so it is
  // never the result.
  static std::optional<Point> Decode(ByteView bytes);

  // These return SEC 1's compressed and uncompressed forms. The point must not
  // be the identity.
  Bytes Encode() const;
  Bytes EncodeUncompressed() const;
  // Returns whether `bytes` encode this point. The comparison takes constant
  // time, so the point stays secret if they do not.
  bool HasEncoding(ByteView bytes) const;

  friend Point operator*(const Scalar& k, const Point& point);
  // These three take variable time: they branch on whether the points are
  // equal, opposite or the identity.
  friend Point operator+(const Point& p, const Point& q);
  friend Point operator-(const Point& p, const Point& q);
  friend bool operator==(const Point& p, const Point& q);

 private:
  Point();
  Secret EncodeAs(point_conversion_form_t form, size_t size) const;

  Owned<EC_POINT, EC_POINT_clear_free> point_;
};

}  // namespace isosign::p256

#endif  // ISOSIGN_CORE_SCHEMES_STANDARD_P256_H_
