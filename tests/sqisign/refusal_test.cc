// What the verifier refuses, and at which check. Two checks have no test, since
// no input fails them alone: verifier_steps.cc says why. The single conditions
// of the chain's checks are in tests/theta/checks_test.cc, and the faults that
// only a toy prime reaches are in toy_refusal_test.cc.

#include <set>

#include "core/curve/ladder.h"
#include "core/field/roots.h"
#include "core/schemes/sqisign/hinted_basis.h"
#include "tests/sqisign/refusal_cases.h"
#include "tests/sqisign/sqisign_testing.h"

namespace isosign::testing {
namespace {

using sqisign::Hint;
using sqisign::HintedCurve;
using sqisign::Refusal;
using sqisign::Signature;
using sqisign::VerifyRound;
using ::testing::HasSubstr;

constexpr auto kInvalidArgument = absl::StatusCode::kInvalidArgument;
constexpr std::string_view kMessage = "refund";

class RefusalTest : public LevelTest {
 protected:
  absl::StatusOr<std::shared_ptr<const Verifier>> Load(const HintedCurve& key) {
    return engine_.Run(scheme_.LoadVerifier(
        scheme_.WrapKey(EncodePublicKey(parameters_, key))));
  }

  Bytes Encoded(const Signature& signature) const {
    return ToBytes(EncodeSignature(parameters_, signature).Expose());
  }

  // Why the bytes are invalid under the test's key. Empty if they are valid.
  std::string Reason(const Bytes& signature) {
    return Must(engine_.Run(key_.verifier->Verify(statement_, signature)))
        .reason();
  }
  // The same for the honest signature after a change.
  template <class Change>
  std::string ReasonAfter(Change change) {
    Signature signature = signature_;
    change(signature);
    return Reason(Encoded(signature));
  }
  std::string ReasonUnder(const HintedCurve& key) {
    return Must(engine_.Run(Must(Load(key))->Verify(statement_, bytes_)))
        .reason();
  }

  // The 64 matrices that the manual lists as equivalent, in their signatures.
  std::set<Bytes> EquivalentForms() const {
    const int e = parameters_.response_length;
    std::set<Bytes> forms;
    for (uint64_t choice = 0; choice < 64; ++choice) {
      const auto top = [&](int bit) {
        return Integer(choice >> bit & 1) << (e + 1);
      };
      Integer factor = (Integer(choice >> 4 & 1) << e) + 1;
      if (choice >> 5 != 0) factor = 0 - factor;
      Signature form = signature_;
      const auto& [p, q] = signature_.matrix;
      form.matrix =
          sqisign::Normalize({{p.p * factor + top(0), p.q * factor + top(1)},
                              {q.p + top(2), q.q + top(3)}},
                             e + 2);
      forms.insert(Encoded(form));
    }
    return forms;
  }

  // Returns the test's key with its hinted basis.
  sqisign::KeyRound ExpandedKey() const {
    std::vector<sqisign::KeyRound> keys = {{curve_}};
    RunStep(scheme_.verifying.expand_key, Fastest(prime_), keys);
    return keys[0];
  }

  Integer ChallengeFor(const Element& commitment,
                       std::string_view message) const {
    return sqisign::HashToChallenge(parameters_,
                                    EncodePublicKey(parameters_, curve_),
                                    commitment, AsBytes(message));
  }

  // Returns the curve E_chl of the honest signature.
  HintedCurve ChallengeCurve() const {
    const Field field(prime_, Fastest(prime_), 1);
    const int bits = parameters_.challenge_bits;
    const Fp2 a = Fp2::Broadcast(field, curve_.a);
    const Point kernel = Ladder(a, Basis::Broadcast(field, ExpandedKey().basis),
                                {&signature_.challenge, 1}, bits);
    Inverter inverter;
    return {ValuesOf(sqisign::WalkChallenge(inverter, a, kernel, bits).a)[0],
            signature_.challenge_hint};
  }

  // Returns well-formed signatures for the test's key, each with the check that
  // refuses it.
  std::vector<std::pair<Signature, Refusal>> Faults() const {
    const int bits = parameters_.response_torsion();
    std::vector<std::pair<Signature, Refusal>> faults;
    const auto add = [&](Refusal refusal, const Matrix& matrix) -> Signature& {
      Signature& signature = faults.emplace_back(signature_, refusal).first;
      signature.matrix = sqisign::Normalize(matrix, bits);
      return signature;
    };
    const auto& [p, q] = signature_.matrix;
    const Integer half = Integer(1) << (bits - 1);
    add(Refusal::kMatrixColumn, {p, {0, 0}});
    add(Refusal::kMatrixColumn, {{0, 0}, q});
    add(Refusal::kMatrixResult, {p, {0, half}});
    add(Refusal::kMatrixResult, {{0, half}, q});
    add(Refusal::kGluingOrder, {p, {q.p * 2, q.q * 2}});
    add(Refusal::kGluingOrder, {{p.p * 2, p.q * 2}, q});
    add(Refusal::kGluingOrder, {p, q}).auxiliary.a = Random().InField(prime_);
    add(Refusal::kGluingDependent, {p, p});
    // The first isogeny of this chain maps E_chl × E_chl to a product again.
    add(Refusal::kGluingDegenerate, {{1, 2}, {2, 1}}).auxiliary =
        ChallengeCurve();
    // Scaling one column changes the pairing, at the step where the scale is no
    // longer 1. Adding one column to the other does not.
    for (const int step : {2, bits / 2, bits - 3}) {
      const Integer scale = (Integer(1) << step) + 1;
      add(Refusal::kStepNotIsotropic, {p, {q.p * scale, q.q * scale}});
    }
    add(Refusal::kSplittingNotProduct, {p, {q.p + p.p, q.q + p.q}});
    return faults;
  }

  const TestKey key_{engine_, scheme_, 1};
  const HintedCurve curve_ = Must(DecodePublicKey(
      parameters_, Must(scheme_.UnwrapKey(key_.pair.public_key))));
  const Statement statement_ = key_.About(kMessage);
  const Bytes bytes_ = key_.Sign(statement_);
  const Signature signature_ = Must(DecodeSignature(parameters_, bytes_));
};

TEST_P(RefusalTest, AMalformedKeyOrSignatureNamesItsFault) {
  EXPECT_EQ(Reason(bytes_), "");
  for (const size_t size : {size_t{0}, bytes_.size() - 1, bytes_.size() + 1}) {
    Bytes resized = bytes_;
    resized.resize(size);
    EXPECT_THAT(Reason(resized), HasSubstr(std::to_string(size) + " bytes"));
    EXPECT_THAT(engine_.Run(scheme_.LoadVerifier(scheme_.WrapKey(resized))),
                FailsWith(kInvalidArgument, " bytes, not "));
    EXPECT_THAT(DecodePublicKey(parameters_, resized),
                FailsWith(kInvalidArgument, " bytes, not "));
  }
  Bytes foreign = key_.pair.public_key;
  foreign[0] ^= 0x40;
  EXPECT_THAT(engine_.Run(scheme_.LoadVerifier(foreign)),
              FailsWith(kInvalidArgument, "its header"));

  // Adding p to a coordinate leaves its value in the field as it was.
  const Integer& p = prime_.p;
  const Element a = signature_.auxiliary.a;
  const Hint hint = signature_.auxiliary.hint;
  const std::pair<HintedCurve, const char*> faults[] = {
      {{{a.re + p, a.im}, hint}, "not below p"},
      {{{a.re, p}, hint}, "not below p"},
      {{{2}, hint}, "singular"},
      {{{p - 2}, hint}, "singular"},
      {{{0}, hint}, "coefficient 0"},
      {{a, Hint::FromByte(0)}, "hint of zero"},
      {{a, Hint::FromByte(1)}, "hint of zero"},
  };
  for (const auto& fault : faults) {
    EXPECT_THAT(Load(fault.first), FailsWith(kInvalidArgument, fault.second));
    EXPECT_THAT(ReasonAfter([&](Signature& s) { s.auxiliary = fault.first; }),
                HasSubstr(fault.second));
  }
  EXPECT_THAT(ReasonAfter([](Signature& s) { s.challenge_hint.h = 0; }),
              HasSubstr("hint of zero"));
}

TEST_P(RefusalTest, AMatrixMustBeReducedAndNormal) {
  const int bits = parameters_.response_torsion();
  // At level III an entry fills its bytes, and so cannot be too large.
  if (bits % 8 != 0) {
    for (const auto column : {&Matrix::p, &Matrix::q}) {
      for (const auto row : {&Coordinates::p, &Coordinates::q}) {
        Signature signature = signature_;
        Integer& entry = signature.matrix.*column.*row;
        entry = entry + (Integer(1) << bits);
        EXPECT_THAT(Reason(Encoded(signature)), HasSubstr("not below 2^"));
      }
    }
  }
  EXPECT_THAT(ReasonAfter([&](Signature& s) {
                auto& [p, q] = s.matrix;
                for (Integer* entry : {&p.p, &p.q, &q.p, &q.q}) {
                  *entry = (0 - *entry).LowBits(bits);
                }
              }),
              HasSubstr("normal form"));
}

// For A² = -1/2, the points at x = A and x = -2A have order 2.
TEST_P(RefusalTest, AKeyWhoseHintGivesNoBasisIsAnError) {
  const Fp2 minus_half =
      Fp2::Broadcast(Field(prime_, Portable(), 1), {prime_.p >> 1});
  EXPECT_THAT(Load({ValuesOf(SquareRoot(minus_half))[0], {.h = 1}}),
              FailsWith(kInvalidArgument, "its hint gives no basis"));
}

TEST_P(RefusalTest, TheChallengeNeedsAKernelOfFullOrderAwayFromTheOrigin) {
  const std::string refused = Explain(Refusal::kChallengeKernel);
  EXPECT_EQ(ReasonUnder({Random().InField(prime_), curve_.hint}), refused);

  // With some wrong hint, P lies above (0, 0) and Q does not. The kernel then
  // has the full order, and lies above (0, 0) too if the challenge is even.
  const Field field(prime_, Fastest(prime_), 64);
  std::vector<Hint> hints;
  while (hints.size() < field.size()) {
    hints.push_back(Hint::FromByte(2 + hints.size()));
  }
  const Fp2 a = Fp2::Broadcast(field, curve_.a);
  const Curve curve = Curve::WithCoefficient(a);
  const PrimePower order = {2, parameters_.key_torsion()};
  const Basis basis = sqisign::HintedBasis(a, hints, order.exponent);
  const Point base = BaseOfOrder(curve, basis.p, order);
  const Mask above_origin = HasPrimeOrder(curve, base, 2) & base.x.IsZero() &
                            ~(basis.q.z * basis.difference.x).IsZero();
  size_t found = 0;
  while (found < hints.size() && !above_origin[found]) ++found;
  ASSERT_LT(found, hints.size());
  Signature even = signature_;
  even.challenge = 0;
  EXPECT_EQ(Must(engine_.Run(Must(Load({curve_.a, hints[found]}))
                                 ->Verify(statement_, Encoded(even))))
                .reason(),
            refused);
}

TEST_P(RefusalTest, EachStageRefusesItsOwnFault) {
  for (const auto& [signature, refusal] : Faults()) {
    EXPECT_EQ(Reason(Encoded(signature)), Explain(refusal));
  }
}

TEST_P(RefusalTest, AFaultIsRefusedInEachLayoutAndSparesItsNeighbors) {
  const sqisign::KeyRound key = ExpandedKey();
  std::vector<Case> cases;
  for (const auto& [signature, refusal] : Faults()) {
    cases.push_back({{&key, signature}, refusal});
    cases.push_back({{&key, signature_}, Refusal::kNone});
  }
  // With an odd number of cases, a second pass swaps the lanes of the faults
  // with those of the honest signatures.
  cases.push_back(cases.back());
  for (const size_t size : kBatchSizes) {
    for (size_t first = 0; first < 2 * cases.size(); first += size) {
      for (const VerifyRound& round : ExpectRefusals(
               scheme_.verifying, Fastest(prime_), cases, first, size)) {
        if (round.refusal != Refusal::kNone) continue;
        EXPECT_EQ(ChallengeFor(round.commitment, kMessage),
                  signature_.challenge);
      }
    }
  }
}

TEST_P(RefusalTest, AHashThatAgreesInOnlyOneByteIsRefused) {
  const sqisign::KeyRound key = ExpandedKey();
  const Element commitment =
      ExpectRefusals(scheme_.verifying, Fastest(prime_),
                     {{{&key, signature_}, Refusal::kNone}}, 0, 1)[0]
          .commitment;
  for (const int bit : {0, parameters_.challenge_bits - 8}) {
    std::string message = "other";
    while (ChallengeFor(commitment, message).Bits(bit, 8) !=
           signature_.challenge.Bits(bit, 8)) {
      message += '.';
    }
    EXPECT_EQ(
        Must(engine_.Run(key_.verifier->Verify(key_.About(message), bytes_)))
            .reason(),
        Explain(Refusal::kHash));
  }
}

TEST_P(RefusalTest, HeavyTheEquivalentEncodingsAreValid) {
  const std::set<Bytes> forms = EquivalentForms();
  EXPECT_EQ(forms.size(), 64);
  std::vector<Task<Verdict>> checks;
  checks.reserve(forms.size());
  for (const Bytes& form : forms) {
    checks.push_back(key_.verifier->Verify(statement_, form));
  }
  for (const Verdict& verdict : RunAll(engine_, std::move(checks))) {
    EXPECT_EQ(verdict.reason(), "");
  }
}

Bytes Flipped(Bytes bytes, size_t bit) {
  bytes[bit / 8] ^= 1 << (bit % 8);
  return bytes;
}

// Without lanes, the larger levels take minutes, and run only in .ci/deep.
TEST_P(RefusalTest, HeavyEveryOtherChangeOfOneBitIsRefused) {
  if (engine_.backend().lanes == 1 && &parameters_ != &sqisign::kLevel1 &&
      std::getenv("ISOSIGN_DEEP") == nullptr) {
    GTEST_SKIP() << "ISOSIGN_DEEP is not set, and this CPU has no lanes.";
  }
  const std::set<Bytes> forms = EquivalentForms();
  std::vector<Task<Verdict>> checks;
  checks.reserve(8 * bytes_.size());
  for (size_t bit = 0; bit < 8 * bytes_.size(); ++bit) {
    checks.push_back(key_.verifier->Verify(statement_, Flipped(bytes_, bit)));
  }
  for (size_t bit = 0; const Verdict& v : RunAll(engine_, std::move(checks))) {
    EXPECT_EQ(v.valid(), forms.contains(Flipped(bytes_, bit))) << bit;
    ++bit;
  }

  checks.clear();
  for (size_t bit = 0; bit < 8 * kMessage.size(); ++bit) {
    checks.push_back(
        key_.verifier->Verify(About(Flipped(ToBytes(kMessage), bit)), bytes_));
  }
  std::vector<std::shared_ptr<const Verifier>> others;
  for (size_t bit = 0; bit < 8 * key_.pair.public_key.size(); ++bit) {
    const auto other =
        engine_.Run(scheme_.LoadVerifier(Flipped(key_.pair.public_key, bit)));
    if (other.ok()) others.push_back(*other);
    EXPECT_TRUE(other.ok() || absl::IsInvalidArgument(other.status()));
  }
  EXPECT_GT(others.size(), prime_.bits);
  for (const auto& other : others) {
    checks.push_back(other->Verify(statement_, bytes_));
  }
  for (const Verdict& verdict : RunAll(engine_, std::move(checks))) {
    EXPECT_FALSE(verdict.valid());
  }
}

INSTANTIATE_TEST_SUITE_P(Level1, RefusalTest,
                         ::testing::Values(&sqisign::kLevel1),
                         ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Heavy, RefusalTest,
                         ::testing::Values(&sqisign::kLevel3,
                                           &sqisign::kLevel5),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace isosign::testing
