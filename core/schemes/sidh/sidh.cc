#include "core/schemes/sidh/sidh.h"

#include <functional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/declassify.h"
#include "core/base/hash.h"
#include "core/curve/ladder.h"
#include "core/field/field_context.h"
#include "core/isogeny/walk.h"
#include "core/schemes/sidh/keys.h"
#include "core/schemes/sidh/validator.h"
#include "core/torsion/cost.h"

namespace isosign {
namespace {

struct AgreeRound {
  Integer secret;
  StoredBasis peer;
  Element j;
};

void RunAgree(int ell, int bits, const batch::Batch<AgreeRound>& batch) {
  const Basis peer =
      Basis::Load(batch.field(), batch.Gather(&AgreeRound::peer));
  const auto [a] = batch.Divide(CoefficientThrough(peer));
  const Point kernel = Ladder(a, peer, batch.Gather(&AgreeRound::secret), bits);
  const Isogeny phi = Walk(Curve::WithCoefficient(a), kernel, ell);
  batch.Require(phi.valid);
  const auto [j] = batch.Divide(JInvariant(phi.codomain));
  batch.Store(&AgreeRound::j, j);
}

absl::StatusOr<StoredBasis> ReadKey(const Prime& prime, ByteView key) {
  if (key.size() != 3 * prime.fp2_size()) {
    return absl::InvalidArgumentError(
        absl::StrCat("a public key on ", prime.name, " has ",
                     3 * prime.fp2_size(), " bytes, not ", key.size()));
  }
  ByteReader reader(key);
  const std::optional<StoredBasis> basis = ReadBasis(prime, reader);
  if (!basis) {
    return absl::InvalidArgumentError(
        "a coordinate of the public key is unreduced: it is not below p");
  }
  return *basis;
}

}  // namespace

struct Sidh::Steps {
  Steps(const Prime& prime, int ell, int bits)
      : keys(SidhKeys::Of(prime, ell)),
        validator(prime, ell),
        agree(LadderCost(prime, ell) + WalkCost(prime, ell),
              std::bind_front(RunAgree, ell, bits)) {}

  const SidhKeys& keys;
  SidhValidator validator;
  batch::Step<AgreeRound> agree;
};

absl::StatusOr<const Sidh*> Sidh::Find(const std::string& prime, Side side) {
  static constexpr TableId<std::pair<const Prime*, Side>, std::unique_ptr<Sidh>>
      kSchemes;
  for (const Prime* known : {&kP434, &kP503, &kP610, &kP751}) {
    if (prime != known->name) continue;
    return FieldContext::Default()
        .Table(kSchemes, {known, side},
               [&] { return std::make_unique<Sidh>(*known, side); })
        .get();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "unknown prime \"", prime, "\"; SIDH runs on p434, p503, p610 and p751"));
}

Sidh::Sidh(const Prime& prime, Side side)
    : prime_(prime),
      side_(side),
      steps_(std::make_unique<Steps>(prime, ell(), secret_bits())) {}

Sidh::~Sidh() = default;

const AlgorithmInfo& Sidh::info() {
  static const auto& info = *new AlgorithmInfo{
      .name = "SIDH",
      .security = Security::kBroken,
      .security_note = kSidhAttackNote,
  };
  return info;
}

int Sidh::secret_bits() const {
  return prime_.Order(ell()).BitLengthVartime() - 1;
}

size_t Sidh::secret_size() const { return BytesForBits(secret_bits()); }

size_t Sidh::public_key_size() const { return 3 * prime_.fp2_size(); }

Secret Sidh::MakeSecret(const Secret& entropy) const {
  Secret secret = Xof("sidh", "key").Add(entropy).FinishSecret(secret_size());
  secret.ExposeMutable().back() &= 0xff >> (8 * secret_size() - secret_bits());
  return secret;
}

absl::StatusOr<Integer> Sidh::ReadSecret(const Secret& secret) const {
  const std::string whose =
      absl::StrCat(side_ == Side::kAlice ? "Alice" : "Bob", "'s secret on ",
                   prime_.name, " has ");
  if (secret.size() != secret_size()) {
    return absl::InvalidArgumentError(
        absl::StrCat(whose, secret_size(), " bytes, not ", secret.size()));
  }
  const Integer scalar = Integer::FromBytes(secret.Expose());
  // The result is safe to reveal, because every valid secret passes.
  if (!Declassified(IsLess(scalar, Integer(1) << secret_bits()))) {
    return absl::InvalidArgumentError(absl::StrCat(
        whose, secret_bits(), " bits, but this one has a higher bit set"));
  }
  return scalar;
}

Task<Bytes> Sidh::PublicKey(Secret secret) const {
  const Integer scalar = co_await ReadSecret(secret);
  const StoredBasis image = co_await steps_->keys.Image(scalar);
  co_return ToBytes(Encode(prime_, image).Expose());
}

Task<Verdict> Sidh::Validate(Bytes peer_public_key) const {
  const absl::StatusOr<StoredBasis> peer = ReadKey(prime_, peer_public_key);
  if (!peer.ok()) {
    co_return Verdict::Invalid(std::string(peer.status().message()));
  }
  co_return co_await steps_->validator.Validate(*peer);
}

Task<Secret> Sidh::Agree(Secret secret, Bytes peer_public_key,
                         Validation validation) const {
  const Integer scalar = co_await ReadSecret(secret);
  const StoredBasis peer = co_await ReadKey(prime_, peer_public_key);
  if (validation == Validation::kValidate) {
    const Verdict verdict = co_await steps_->validator.Validate(peer);
    if (!verdict.valid()) {
      co_return absl::InvalidArgumentError(
          absl::StrCat("the peer's public key is invalid: ", verdict.reason()));
    }
  }
  AgreeRound round{.secret = scalar, .peer = peer};
  const bool agreed = co_await steps_->agree.On(round);
  if (!agreed) {
    co_return absl::InvalidArgumentError(
        "the peer's public key gives no kernel of the right order: it is "
        "damaged, or was made for the same side as ours");
  }
  co_return Encode(prime_, round.j);
}

}  // namespace isosign
