#include "core/schemes/chaum/chaum.h"

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/declassify.h"
#include "core/base/hash.h"
#include "core/schemes/chaum/hash_to_curve.h"
#include "core/schemes/envelope.h"
#include "core/schemes/scalar_cost.h"
#include "core/schemes/undeniable.h"

namespace isosign {
namespace {

using p256::kPointSize;
using p256::kScalarSize;
using p256::Point;
using p256::Scalar;

constexpr char kName[] = "chaum-p256";
constexpr uint8_t kId = 2;
constexpr char kCurveTag[] = "isosign-v1-chaum-p256-P256_XMD:SHA-256_SSWU_RO_";

const Point& G() { return Point::Generator(); }

// Decodes exactly `count` values of `size` bytes each. Returns nullopt if the
// length is wrong or any value is not canonical.
template <class T>
std::optional<std::vector<T>> DecodeAll(ByteView bytes, size_t count,
                                        size_t size) {
  if (bytes.size() != count * size) return std::nullopt;
  std::vector<T> values;
  for (size_t i = 0; i < count; ++i) {
    std::optional<T> value = T::Decode(bytes.subspan(i * size, size));
    if (!value) return std::nullopt;
    values.push_back(*std::move(value));
  }
  return values;
}

// The ProofKey that the signer and the verifier both derive from.
class ChaumKey : public virtual ProofKey {
 public:
  explicit ChaumKey(Bytes public_key) : public_key_(std::move(public_key)) {}

  const std::string& algorithm_name() const final {
    return ChaumP256().info().name;
  }
  ByteView public_key() const final { return public_key_; }

 private:
  Bytes public_key_;
};

// Answers the challenge c with z = k + cw for each witness w and its nonce k.
// Both proofs use it.
class ChaumResponder final : public Responder {
 public:
  void Add(Scalar nonce, Scalar witness) {
    terms_.emplace_back(std::move(nonce), std::move(witness));
  }

  absl::StatusOr<Bytes> Respond(ByteView challenge) const override {
    const std::optional<Scalar> c = Scalar::Decode(challenge);
    if (!c) {
      return absl::InvalidArgumentError(
          "the challenge is not 32 big-endian bytes below the group's order");
    }
    Bytes response;
    for (const auto& [k, w] : terms_) {
      Append(response, (k + *c * w).Encode().Expose());
    }
    return response;
  }

 private:
  std::vector<std::pair<Scalar, Scalar>> terms_;
};

class ChaumSigner final : public Signer, public Prover, public ChaumKey {
 public:
  ChaumSigner(Scalar x, Bytes public_key)
      : ChaumKey(std::move(public_key)), x_(std::move(x)) {}

  Task<Bytes> Sign(Statement statement, Secret) const override {
    co_return (x_ * ChaumMessagePoint(public_key(), statement)).Encode();
  }

  const Prover* prover() const override { return this; }

  Task<std::optional<Commitment>> Commit(Claim claim, Bytes verifier_commitment,
                                         Secret entropy) const override {
    const Point m = ChaumMessagePoint(public_key(), claim.statement);
    // xM is the true signature, which the holder of a false one must not learn.
    // It is safe to reveal whether the claimed signature equals it, since the
    // caller learns that from the proof or the refusal.
    const bool genuine = Declassified((x_ * m).HasEncoding(claim.signature));
    if (genuine != (claim.kind == ProofKind::kConfirm)) {
      co_return std::optional<Commitment>();
    }
    const Secret seed = NonceSeed(claim, verifier_commitment, entropy);
    if (genuine) co_return std::optional(CommitToConfirm(m, seed));
    const std::optional<Point> s = Point::Decode(claim.signature);
    if (!s) {
      co_return absl::FailedPreconditionError(
          "the signature is not a point of P-256, so it is plainly false and "
          "has no proof");
    }
    co_return std::optional(CommitToDisavow(m, *s, seed));
  }

 private:
  // Derives the seed of a proof's nonces. Using one nonce under two challenges
  // would reveal x. The seed covers the verifier's commitment, which fixes the
  // challenge, so even a repeated random state cannot cause that.
  Secret NonceSeed(const Claim& claim, ByteView verifier_commitment,
                   const Secret& entropy) const {
    return Xof(kName, "nonce seed")
        .Add(entropy)
        .Add(x_.Encode())
        .AddNumber(static_cast<uint64_t>(claim.kind))
        .Add(claim.statement.data())
        .Add(claim.statement.context())
        .Add(claim.signature)
        .Add(verifier_commitment)
        .FinishSecret(kScalarSize);
  }

  static Scalar Nonce(const Secret& seed, const char* name) {
    return Scalar::Derive(
        Xof(kName, "proof nonce").Add(seed).Add(AsBytes(name)));
  }

  // Makes the commitment of Confirm: A = kG and B = kM. The witness is x.
  Commitment CommitToConfirm(const Point& m, const Secret& seed) const {
    Scalar k = Nonce(seed, "k");
    Bytes points = (k * G()).Encode();
    Append(points, (k * m).Encode());
    auto responder = std::make_unique<ChaumResponder>();
    responder->Add(std::move(k), x_.Copy());
    return {std::move(points), std::move(responder)};
  }

  // Makes the commitment of Disavow, whose witnesses are xr and r:
  //
  //   C = r(xM - S),  A = k1·G - k2·Y,  B = k1·M - k2·S.
  //
  // Point addition takes variable time, but only multiples by fresh nonces are
  // ever added, so xM itself never reaches that code.
  Commitment CommitToDisavow(const Point& m, const Point& s,
                             const Secret& seed) const {
    Scalar r = Nonce(seed, "r");
    Scalar k1 = Nonce(seed, "k1");
    Scalar k2 = Nonce(seed, "k2");
    Scalar xr = x_ * r;
    Bytes points = (xr * m - r * s).Encode();
    Append(points, (k1 * G() - (k2 * x_) * G()).Encode());
    Append(points, (k1 * m - k2 * s).Encode());
    auto responder = std::make_unique<ChaumResponder>();
    responder->Add(std::move(k1), std::move(xr));
    responder->Add(std::move(k2), std::move(r));
    return {std::move(points), std::move(responder)};
  }

  Scalar x_;
};

class ChaumVerifier final : public UndeniableVerifier, public ChaumKey {
 public:
  ChaumVerifier(Point y, Bytes public_key)
      : ChaumKey(std::move(public_key)), y_(std::move(y)) {}

  Task<Verdict> CheckForm(Bytes signature) const override {
    co_return Point::Decode(signature) ? Verdict::Valid() : NotAPoint();
  }

  Bytes MakeChallenge(const Secret& entropy) const override {
    return ToBytes(
        Scalar::Derive(Xof(kName, "challenge").Add(entropy)).Encode().Expose());
  }

  Task<Verdict> CheckProof(Claim claim, Transcript transcript) const override {
    const std::optional<Point> s = Point::Decode(claim.signature);
    if (!s) co_return NotAPoint();
    const std::optional<Scalar> c = Scalar::Decode(transcript.challenge);
    if (!c)
      co_return absl::InvalidArgumentError("the challenge is not a scalar");

    const bool confirm = claim.kind == ProofKind::kConfirm;
    // Decoding is also the check that C is not the identity. If it could be,
    // the honest procedure would disavow a true signature.
    const auto points =
        DecodeAll<Point>(transcript.commitment, confirm ? 2 : 3, kPointSize);
    if (!points) {
      co_return Verdict::Invalid("the signer's commitment is malformed");
    }
    const auto z =
        DecodeAll<Scalar>(transcript.response, confirm ? 1 : 2, kScalarSize);
    if (!z) co_return Verdict::Invalid("the signer's response is malformed");

    const Point m = ChaumMessagePoint(public_key(), claim.statement);
    co_return confirm ? CheckConfirm(m, *s, *points, *c, z->front())
                      : CheckDisavow(m, *s, *points, *c, *z);
  }

 private:
  static Verdict NotAPoint() {
    return Verdict::Invalid("the signature is not a point of P-256");
  }

  // Returns the verdict for the results of a proof's two equations.
  static Verdict VerdictOf(bool fits_key, bool fits_signature) {
    if (!fits_key) {
      return Verdict::Invalid("the proof does not match the public key");
    }
    if (!fits_signature) {
      return Verdict::Invalid("the proof does not match the signature");
    }
    return Verdict::Valid();
  }

  // Checks that zG = A + cY and zM = B + cS.
  Verdict CheckConfirm(const Point& m, const Point& s,
                       const std::vector<Point>& points, const Scalar& c,
                       const Scalar& z) const {
    const Point& a = points[0];
    const Point& b = points[1];
    return VerdictOf(z * G() == a + c * y_, z * m == b + c * s);
  }

  // Checks that z1·G - z2·Y = A and z1·M - z2·S = B + cC.
  Verdict CheckDisavow(const Point& m, const Point& s,
                       const std::vector<Point>& points, const Scalar& c,
                       const std::vector<Scalar>& z) const {
    const Point& difference = points[0];  // C.
    const Point& a = points[1];
    const Point& b = points[2];
    return VerdictOf(z[0] * G() - z[1] * y_ == a,
                     z[0] * m - z[1] * s == b + c * difference);
  }

  Point y_;
};

class ChaumAlgorithm final : public EnvelopedAlgorithm {
 public:
  ChaumAlgorithm()
      : EnvelopedAlgorithm(
            kId,
            {.name = kName,
             .kind = Kind::kUndeniable,
             .security = Security::kExperimental,
             .security_note =
                 "a long-studied scheme with no standard; not post-quantum",
             .digest = DigestKind::kSha512,
             .binds_context = true,
             .max_public_key_size = kKeyHeaderSize + kPointSize,
             .max_signature_size = kPointSize}) {}

  batch::Work Cost(Operation operation) const override {
    if (operation == Operation::kProve) return ScalarCost(175);
    return ScalarCost(operation == Operation::kCheckProof ? 250 : 130);
  }

  Task<KeyPair> Generate(Secret entropy) const override {
    const Scalar x = Scalar::Derive(Xof(kName, "key").Add(entropy));
    KeyPair pair{x.Encode(), PublicKeyOf(x)};
    co_return pair;
  }

  Task<std::shared_ptr<const Signer>> LoadSigner(KeyPair key) const override {
    std::optional<Scalar> x = Scalar::Decode(key.private_key.Expose());
    if (!x || x->IsZero() || PublicKeyOf(*x) != key.public_key) {
      co_return BadPrivateKey();
    }
    co_return std::make_shared<ChaumSigner>(*std::move(x),
                                            std::move(key.public_key));
  }

  Task<std::shared_ptr<const Verifier>> LoadVerifier(
      Bytes public_key) const override {
    const ByteView body = co_await UnwrapKey(public_key);
    std::optional<Point> y = Point::Decode(body);
    if (!y) co_return BadPublicKey("it is not a point of P-256");
    co_return std::make_shared<ChaumVerifier>(*std::move(y),
                                              std::move(public_key));
  }

 private:
  Bytes PublicKeyOf(const Scalar& x) const {
    // This is safe to reveal, because it is the public key.
    return Declassified(WrapKey((x * G()).Encode()));
  }
};

}  // namespace

const Algorithm& ChaumP256() {
  static const auto* const kAlgorithm = new ChaumAlgorithm;
  return *kAlgorithm;
}

Point ChaumMessagePoint(ByteView public_key, const Statement& statement) {
  Bytes fields;
  for (const ByteView field :
       {public_key, statement.context(), statement.data()}) {
    // Each length fits in one byte: the key has 35 bytes, the context string at
    // most 255, and the digest 64.
    static_assert(kMaxContextSize <= UINT8_MAX);
    fields.push_back(field.size());
    Append(fields, field);
  }
  return p256::HashToCurveVartime(fields, AsBytes(kCurveTag));
}

}  // namespace isosign
