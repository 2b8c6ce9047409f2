#include "core/schemes/sqisign/verifier.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/schemes/sqisign/verifying_scheme.h"

namespace isosign::sqisign {

Task<std::shared_ptr<const KeyVerifier>> KeyVerifier::Load(
    const VerifyingScheme& scheme, Bytes public_key) {
  const absl::StatusOr<HintedCurve> key =
      DecodePublicKey(scheme.parameters, public_key);
  if (!key.ok()) {
    co_return scheme.BadPublicKey(std::string(key.status().message()));
  }
  KeyRound round = {.key = *key};
  const bool sound = co_await scheme.verifying.expand_key.On(round);
  if (!sound) co_return scheme.BadPublicKey("its hint gives no basis");
  co_return std::make_shared<const KeyVerifier>(scheme, std::move(public_key),
                                                round);
}

KeyVerifier::KeyVerifier(const VerifyingScheme& scheme, Bytes public_key,
                         const KeyRound& key)
    : scheme_(scheme), public_key_(std::move(public_key)), key_(key) {}

Task<Verdict> KeyVerifier::Verify(Statement statement, Bytes signature) const {
  co_return co_await Check(statement.data(), signature);
}

Task<Integer> KeyVerifier::Challenge(Element commitment,
                                     ByteView message) const {
  // A worker resumes the jobs of its batch one after another, so a long hash
  // here would delay every other caller. A long message is hashed in a scalar
  // step instead, which waits in a queue.
  constexpr size_t kShortMessageSize = 16 << 10;
  if (message.size() <= kShortMessageSize) {
    co_return HashToChallenge(scheme_.parameters, public_key_, commitment,
                              message);
  }
  HashRound round = {public_key_, commitment, message};
  co_await scheme_.verifying.hash_long_message.Surely(round);
  co_return round.challenge;
}

Task<Verdict> KeyVerifier::Check(ByteView message, ByteView signature) const {
  const Parameters& parameters = scheme_.parameters;
  const absl::StatusOr<Signature> decoded =
      DecodeSignature(parameters, signature);
  if (!decoded.ok()) {
    co_return Verdict::Invalid(absl::StrCat("the signature is malformed: ",
                                            decoded.status().message()));
  }
  // The step records a refusal in its round, and never fails it.
  VerifyRound round = {.key = &key_, .signature = *decoded};
  co_await scheme_.verifying.recover_commitment.Surely(round);
  if (round.refusal != Refusal::kNone) {
    co_return Verdict::Invalid(Explain(round.refusal));
  }
  const Integer challenge = co_await Challenge(round.commitment, message);
  if (!IsEqual(challenge, decoded->challenge)) {
    co_return Verdict::Invalid(Explain(Refusal::kHash));
  }
  co_return Verdict::Valid();
}

}  // namespace isosign::sqisign
