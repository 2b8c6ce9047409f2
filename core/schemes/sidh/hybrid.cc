#include "core/schemes/sidh/hybrid.h"

#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/declassify.h"
#include "core/base/hash.h"
#include "core/batch/step.h"

namespace isosign {
namespace {

// BigMont's coefficient A.
constexpr int kCoefficient = 624450;
// The x of the generator G. It is the least x of a point of prime order on the
// curve itself.
constexpr int kGenerator = 3;
// The orders of the curve and of its twist are each 4 times a 749-bit prime. A
// scalar is below both primes, and is multiplied by the cofactor.
constexpr int kScalarBits = 748;
constexpr int kCofactorBits = 2;
// The size of an encoded scalar or x-coordinate.
constexpr size_t kPartSize = kP751.fp_size();

struct Round {
  Integer scalar;
  Element x;  // The input x(P), which the step replaces with the result.
};

// Computes x([4·scalar]P) with Montgomery's ladder (1987) over Fp, in 6M + 4S
// for each bit. Before each bit, (x0 : z0) is [k]P and (x1 : z1) is [k + 1]P,
// where k is the number that the higher bits form.
void RunLadder(const batch::Batch<Round>& batch) {
  const Field& field = batch.field();
  const Fp zero = Fp::Constant(field, 0);
  const Fp a24 = Fp::Constant(field, (kCoefficient + 2) / 4);
  const Fp x = Real(batch.Load(&Round::x));
  Fp x0 = Fp::Constant(field, 1), z0 = zero, x1 = x, z1 = x0;
  for (int i = kScalarBits + kCofactorBits - 1; i >= 0; --i) {
    Mask bit(field, false);
    for (size_t round = 0; round < batch.size(); ++round) {
      bit.Set(round, batch[round].scalar.Bits(i - kCofactorBits, 1));
    }
    x0.Swap(x1, bit);
    z0.Swap(z1, bit);
    const Fp sum = x0 + z0, difference = x0 - z0;
    const Fp u = (x1 - z1) * sum, v = (x1 + z1) * difference;
    x1 = Square(u + v);
    z1 = Square(u - v) * x;
    const Fp s = Square(sum), d = Square(difference), xz4 = s - d;
    x0 = s * d;
    z0 = (a24 * xz4 + d) * xz4;
    x0.Swap(x1, bit);
    z0.Swap(z1, bit);
  }
  const auto [multiple] =
      batch.Divide(Fraction{Complex(x0, zero), Complex(z0, zero)});
  batch.Store(&Round::x, multiple);
}

// Returns x([4·scalar]P), encoded. The checks in ReadScalar and ReadX ensure
// that the result is not the identity.
Task<Secret> Multiply(Integer scalar, Integer x) {
  static const auto& step =
      *new batch::Step<Round>({&kP751, 4.0 * kScalarBits}, RunLadder);
  Round round{.scalar = scalar, .x = {x}};
  co_await step.Surely(round);
  Secret bytes(kPartSize);
  round.x.re.ToBytes(bytes.ExposeMutable());
  co_return bytes;
}

ByteView SidhPart(ByteView whole) {
  return whole.first(whole.size() - kPartSize);
}

}  // namespace

absl::StatusOr<const HybridSidh*> HybridSidh::Find(const std::string& prime,
                                                   Side side) {
  if (prime != kP751.name) {
    return absl::InvalidArgumentError("the BigMont hybrid runs on p751 only");
  }
  static const std::array<HybridSidh, 2> kSides = {
      HybridSidh(**Sidh::Find(prime, Side::kAlice)),
      HybridSidh(**Sidh::Find(prime, Side::kBob))};
  return &kSides[side == Side::kBob];
}

size_t HybridSidh::secret_size() const {
  return sidh_.secret_size() + kPartSize;
}

size_t HybridSidh::public_key_size() const {
  return sidh_.public_key_size() + kPartSize;
}

Secret HybridSidh::MakeSecret(const Secret& entropy) const {
  Secret scalar = Xof("bigmont", "key").Add(entropy).FinishSecret(kPartSize);
  scalar.ExposeMutable().back() &= 0xff >> (8 * kPartSize - kScalarBits);
  Secret secret = sidh_.MakeSecret(entropy);
  secret.Append(scalar.Expose());
  return secret;
}

absl::StatusOr<Integer> HybridSidh::ReadScalar(const Secret& secret) const {
  if (secret.size() != secret_size()) {
    return absl::InvalidArgumentError(
        absl::StrCat("a hybrid secret for this side has ", secret_size(),
                     " bytes, not ", secret.size()));
  }
  const Integer scalar = Integer::FromBytes(secret.Expose().last(kPartSize));
  // One comparison checks both bounds, since 0 - 1 wraps around. Its result is
  // safe to reveal, because every valid secret passes.
  if (!Declassified(IsLess(scalar - 1, (Integer(1) << kScalarBits) - 1))) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the secret's ECDH scalar must be above 0 and below 2^", kScalarBits));
  }
  return scalar;
}

absl::StatusOr<Integer> HybridSidh::ReadX(ByteView public_key) const {
  if (public_key.size() != public_key_size()) {
    return absl::InvalidArgumentError(
        absl::StrCat("a hybrid public key has ", public_key_size(),
                     " bytes, not ", public_key.size()));
  }
  const Integer x = Integer::FromBytes(public_key.last(kPartSize));
  if (!IsLess(x, kP751.p)) {
    return absl::InvalidArgumentError(
        "the ECDH coordinate is unreduced: it is not below p");
  }
  // A² - 4 is not a square in Fp, so x = 0, 1 and -1 give all the points of
  // order 2 or 4.
  if (IsLess(x, 2) || IsEqual(x + 1, kP751.p)) {
    return absl::InvalidArgumentError("the ECDH point has low order");
  }
  return x;
}

Task<Bytes> HybridSidh::PublicKey(Secret secret) const {
  const Integer scalar = co_await ReadScalar(secret);
  Bytes key = co_await sidh_.PublicKey(Secret(SidhPart(secret.Expose())));
  const Secret x = co_await Multiply(scalar, kGenerator);
  Append(key, x.Expose());
  co_return key;
}

Task<Verdict> HybridSidh::Validate(Bytes peer_public_key) const {
  const absl::Status read = ReadX(peer_public_key).status();
  if (!read.ok()) co_return Verdict::Invalid(std::string(read.message()));
  co_return co_await sidh_.Validate(ToBytes(SidhPart(peer_public_key)));
}

Task<Secret> HybridSidh::Agree(Secret secret, Bytes peer_public_key,
                               Validation validation) const {
  const Integer scalar = co_await ReadScalar(secret);
  const Integer peer = co_await ReadX(peer_public_key);
  Secret shared =
      co_await sidh_.Agree(Secret(SidhPart(secret.Expose())),
                           ToBytes(SidhPart(peer_public_key)), validation);
  const Secret x = co_await Multiply(scalar, peer);
  shared.Append(x.Expose());
  co_return shared;
}

}  // namespace isosign
