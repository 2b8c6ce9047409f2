// The group of NIST P-256, on OpenSSL, with the notation of the papers.
//
// Secrets take the paths that OpenSSL's own ECDSA and ECDH take: Montgomery
// products, the fixed-width modular sum, and a multiplication by one scalar at
// a time (its sum of two multiples may run in variable time). Both types wipe
// their memory.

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
  // Exactly kScalarSize big-endian bytes, of a value below n.
  static std::optional<Scalar> Decode(ByteView bytes);
  // 48 bytes of `source`, big-endian, modulo n: within 2^-128 of uniform.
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

class Point {
 public:
  static const Point& Generator();
  // Exactly the kPointSize bytes of SEC 1's compressed form. The identity has
  // no such form, so it is never the result.
  static std::optional<Point> Decode(ByteView bytes);

  // Neither is for the identity.
  Bytes Encode() const;
  Bytes EncodeUncompressed() const;
  // Whether `bytes` encode this point, which stays secret if they do not.
  bool HasEncoding(ByteView bytes) const;

  friend Point operator*(const Scalar& k, const Point& point);
  // These three branch on whether the points are equal, opposite or the
  // identity.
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
