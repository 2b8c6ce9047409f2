// What the verifier refuses, and at which check. Two checks have no test, since
// no input fails them alone: verifier_steps.cc says why.

#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "core/field/roots.h"
#include "core/schemes/sqisign/hinted_basis.h"
#include "tests/sqisign/sqisign_testing.h"

namespace isosign::testing {
namespace {

using sqisign::Hint;
using sqisign::HintedCurve;
using sqisign::Refusal;
using sqisign::Signature;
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
  }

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
    EXPECT_THAT(ReasonAfter([&](Signature& s) {
                  s.matrix.q.q = s.matrix.q.q + (Integer(1) << bits);
                }),
                HasSubstr("not below 2^"));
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
  const int bits = parameters_.response_torsion();
  const auto with_matrix = [&](const Matrix& matrix) {
    return ReasonAfter(
        [&](Signature& s) { s.matrix = sqisign::Normalize(matrix, bits); });
  };
  const auto& [p, q] = signature_.matrix;
  const Integer half = Integer(1) << (bits - 1);
  EXPECT_EQ(with_matrix({p, {0, 0}}), Explain(Refusal::kMatrixColumn));
  EXPECT_EQ(with_matrix({{0, 0}, q}), Explain(Refusal::kMatrixColumn));
  EXPECT_EQ(with_matrix({p, {0, half}}), Explain(Refusal::kMatrixResult));
  EXPECT_EQ(with_matrix({{0, half}, q}), Explain(Refusal::kMatrixResult));
  EXPECT_EQ(with_matrix({p, {q.p * 2, q.q * 2}}),
            Explain(Refusal::kGluingOrder));
  EXPECT_EQ(with_matrix({{p.p * 2, p.q * 2}, q}),
            Explain(Refusal::kGluingOrder));
  EXPECT_EQ(ReasonAfter([&](Signature& s) {
              s.auxiliary.a = Random().InField(prime_);
            }),
            Explain(Refusal::kGluingOrder));
  EXPECT_EQ(with_matrix({p, p}), Explain(Refusal::kGluingDependent));
  // Scaling one column changes the pairing, at the step where the scale is no
  // longer 1. Adding one column to the other does not.
  for (const int step : {2, bits / 2, bits - 3}) {
    const Integer scale = (Integer(1) << step) + 1;
    EXPECT_EQ(with_matrix({p, {q.p * scale, q.q * scale}}),
              Explain(Refusal::kStepNotIsotropic))
        << step;
  }
  EXPECT_EQ(with_matrix({p, {q.p + p.p, q.q + p.q}}),
            Explain(Refusal::kSplittingNotProduct));
  EXPECT_EQ(
      Must(engine_.Run(key_.verifier->Verify(key_.About("other"), bytes_)))
          .reason(),
      Explain(Refusal::kHash));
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

TEST(ToyRefusals, EachIsRefusedByItsOwnCheckOnEveryBackend) {
  const std::map<std::string, Refusal> names = {
      {"matrix-column", Refusal::kMatrixColumn},
      {"matrix-basis", Refusal::kMatrixBasis},
      {"matrix-result", Refusal::kMatrixResult},
      {"gluing-order", Refusal::kGluingOrder},
      {"gluing-dependent", Refusal::kGluingDependent},
      {"gluing-degenerate", Refusal::kGluingDegenerate},
      {"step-degenerate", Refusal::kStepDegenerate},
      {"step-not-isotropic", Refusal::kStepNotIsotropic},
      {"splitting-not-product", Refusal::kSplittingNotProduct},
      {"splitting-singular", Refusal::kSplittingSingular},
  };
  constexpr sqisign::Parameters kToy = {
      .prime = kToyTheta13, .challenge_bits = 8, .response_length = 4};
  std::vector<Refusal> expected;
  std::vector<sqisign::KeyRound> keys;
  std::vector<Signature> signatures;
  std::ifstream file(ISOSIGN_TOY_REFUSALS);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#')) continue;
    std::string name, key, signature;
    std::istringstream(line) >> name >> key >> signature;
    expected.push_back(names.at(name));
    keys.push_back({Must(DecodePublicKey(kToy, FromHex(key)))});
    signatures.push_back(Must(DecodeSignature(kToy, FromHex(signature))));
  }
  ASSERT_EQ(std::set(expected.begin(), expected.end()).size(), names.size());

  const sqisign::VerifierSteps steps(kToy);
  for (const Backend* backend : BackendsFor(kToyTheta13)) {
    ASSERT_TRUE(RunStep(steps.expand_key, *backend, keys).AllVartime());
    std::vector<sqisign::VerifyRound> rounds;
    rounds.reserve(keys.size());
    for (size_t i = 0; i < keys.size(); ++i) {
      rounds.push_back({&keys[i], signatures[i]});
    }
    RunStep(steps.recover_commitment, *backend, rounds);
    for (size_t i = 0; i < rounds.size(); ++i) {
      EXPECT_STREQ(Explain(rounds[i].refusal), Explain(expected[i]));
    }
  }
}

}  // namespace
}  // namespace isosign::testing
