// Implements the verifier's side of a SIUS proof.

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/check.h"
#include "core/base/hash.h"
#include "core/schemes/sius/encoding.h"
#include "core/schemes/sius/scheme.h"

namespace isosign::sius {
namespace {

constexpr char kNoBasis[] =
    "the signature is not a basis of a curve's 5-power torsion";

// The rounds of a proof, sorted by their challenge bit, each with the face that
// the signer committed to.
struct Opened {
  // Bit 0 opens K_C. `quotients` has two entries for each such round: one for
  // the key's curve, and one for the signature's.
  std::vector<Face> blinded_faces;
  std::vector<ProofRound> blindings;
  std::vector<QuotientRound> quotients;
  // Bit 1 opens the face itself.
  std::vector<Face> completed_faces;
  std::vector<ProofRound> completions;
};

Verdict Mismatch(const char* what) {
  return Verdict::Invalid(absl::StrCat("a response does not lead to ", what));
}

// Checks the rounds with bit 0 against the signer's commitments.
Verdict CompareBlindings(const Opened& opened, ProofKind kind) {
  for (size_t i = 0; i < opened.blindings.size(); ++i) {
    const Face& committed = opened.blinded_faces[i];
    const Face& found = opened.blindings[i].face;
    if (!IsEqual(found.a, committed.a)) return Mismatch("E_C");
    if (!IsEqual(found.message_kernel, committed.message_kernel)) {
      return Mismatch("the message's kernel");
    }
    if (!IsEqual(found.j_mc, committed.j_mc)) return Mismatch("E_MC");
    if (!IsEqual(opened.quotients[2 * i].j, committed.j_ac)) {
      return Mismatch("E_AC from the public key");
    }
    // This is the only check in which Confirm and Disavow differ.
    const bool leads = IsEqual(opened.quotients[2 * i + 1].j, committed.j_amc);
    if (leads != (kind == ProofKind::kConfirm)) {
      return Verdict::Invalid(leads ? "the signature leads to E_AMC"
                                    : "the signature does not lead to E_AMC");
    }
  }
  return Verdict::Valid();
}

// Checks the rounds with bit 1 against the signer's commitments.
Verdict CompareCompletions(const Opened& opened) {
  for (size_t i = 0; i < opened.completions.size(); ++i) {
    const Face& committed = opened.completed_faces[i];
    const Face& found = opened.completions[i].face;
    if (!IsEqual(found.j_ac, committed.j_ac)) return Mismatch("E_AC");
    if (!IsEqual(found.j_mc, committed.j_mc)) return Mismatch("E_MC");
    if (!IsEqual(found.j_amc, committed.j_amc)) return Mismatch("E_AMC");
  }
  return Verdict::Valid();
}

class SiusVerifier final : public UndeniableVerifier {
 public:
  SiusVerifier(const Scheme& scheme, Bytes public_key,
               const CurveWithBasis& e_a)
      : scheme_(scheme), public_key_(std::move(public_key)), e_a_(e_a) {}

  const std::string& algorithm_name() const override {
    return scheme_.info().name;
  }
  ByteView public_key() const override { return public_key_; }

  Task<Verdict> CheckForm(Bytes signature) const override {
    const std::optional<CurveWithBasis> curve =
        co_await scheme_.ReadSignature(std::move(signature));
    co_return curve ? Verdict::Valid() : Verdict::Invalid(kNoBasis);
  }

  Bytes MakeChallenge(const Secret& entropy) const override {
    return Xof(algorithm_name(), "challenge")
        .Add(entropy)
        .Finish(scheme_.rounds / 8);
  }

  Task<Verdict> CheckProof(Claim claim, Transcript transcript) const override {
    const std::optional<CurveWithBasis> e_am =
        co_await scheme_.ReadSignature(claim.signature);
    if (!e_am) co_return Verdict::Invalid(kNoBasis);
    const Element k_m = co_await scheme_.MessageKernel(
        scheme_.MessageScalar(public_key_, claim.statement));
    std::optional<Opened> opened = Open(claim, transcript, k_m, *e_am);
    if (!opened) {
      co_return Verdict::Invalid(
          "the proof has the wrong length, or a number out of range");
    }

    const Steps& steps = scheme_.steps;
    const bool walked = co_await (steps.reblind.On(opened->blindings) +
                                  steps.quotient.On(opened->quotients) +
                                  steps.complete_face.On(opened->completions));
    if (!walked) {
      co_return Verdict::Invalid("a point is not a kernel of the right order");
    }
    const Verdict blindings = CompareBlindings(*opened, claim.kind);
    co_return blindings.valid() ? CompareCompletions(*opened) : blindings;
  }

 private:
  // Parses the signer's commitment and response into rounds. Returns nullopt if
  // a length is wrong or a number is out of range.
  std::optional<Opened> Open(const Claim& claim, const Transcript& transcript,
                             const Element& k_m,
                             const CurveWithBasis& e_am) const {
    ISOSIGN_CHECK(transcript.challenge.size() == scheme_.rounds / 8);
    ByteReader faces(transcript.commitment);
    ByteReader responses(transcript.response);
    Opened opened;
    for (size_t i = 0; i < scheme_.rounds; ++i) {
      const std::optional<Face> face = ReadFace(scheme_.prime, faces);
      if (!face) return std::nullopt;
      if (BitAt(transcript.challenge, i) == 0) {
        const std::optional<ByteView> seed = responses.Take(kSeedSize);
        if (!seed) return std::nullopt;
        const Integer c = scheme_.BlindingScalar(
            *seed, i, transcript.verifier_commitment, public_key_, claim);
        opened.blinded_faces.push_back(*face);
        opened.blindings.push_back({.blinding = c, .message_kernel = &k_m});
        opened.quotients.push_back({&e_a_, c});
        opened.quotients.push_back({&e_am, c});
      } else {
        const std::optional<Element> k_a =
            ReadElement(scheme_.prime, responses);
        if (!k_a) return std::nullopt;
        opened.completed_faces.push_back(*face);
        opened.completions.push_back({.face = *face, .key_kernel = *k_a});
      }
    }
    if (faces.remaining() != 0 || responses.remaining() != 0)
      return std::nullopt;
    return opened;
  }

  const Scheme& scheme_;
  Bytes public_key_;
  CurveWithBasis e_a_;
};

}  // namespace

Task<std::shared_ptr<const Verifier>> Scheme::LoadVerifier(
    Bytes public_key) const {
  const CurveWithBasis e_a = co_await keys.LoadPublicKey(*this, public_key);
  co_return std::make_shared<SiusVerifier>(*this, std::move(public_key), e_a);
}

}  // namespace isosign::sius
