// What the verifier refuses on a toy prime, where a random search finds inputs
// for the checks that no known input reaches at the real levels.

#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "tests/sqisign/refusal_cases.h"

namespace isosign::testing {
namespace {

using sqisign::Refusal;

constexpr sqisign::Parameters kToy = {
    .prime = kToyTheta13, .challenge_bits = 8, .response_length = 4};

// A key and a signature on the toy prime, in hex. Those in this file were found
// by a random search.
struct ToyCase {
  Refusal expected;
  std::string key, signature;
};

std::vector<ToyCase> ReadToyCases() {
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
  std::vector<ToyCase> cases;
  std::set<std::string> seen;
  std::ifstream file(ISOSIGN_TOY_REFUSALS);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#')) continue;
    std::string name, key, signature;
    std::istringstream(line) >> name >> key >> signature;
    cases.push_back({names.at(name), key, signature});
    seen.insert(name);
  }
  EXPECT_EQ(seen.size(), names.size());
  return cases;
}

// Runs each case on every backend, at every place in batches of every layout.
void ExpectToyRefusals(const sqisign::Parameters& parameters,
                       const std::vector<ToyCase>& toys) {
  const sqisign::VerifierSteps steps(parameters);
  std::vector<sqisign::KeyRound> keys(toys.size());
  std::vector<Case> cases;
  cases.reserve(toys.size());
  for (size_t i = 0; i < toys.size(); ++i) {
    const auto& [expected, key, signature] = toys[i];
    keys[i].key = Must(DecodePublicKey(parameters, FromHex(key)));
    cases.push_back(
        {{&keys[i], Must(DecodeSignature(parameters, FromHex(signature)))},
         expected});
  }
  for (const Backend* backend : BackendsFor(kToyTheta13)) {
    ASSERT_TRUE(RunStep(steps.expand_key, *backend, keys).AllVartime());
    for (const size_t size : kBatchSizes) {
      for (size_t first = 0; first < cases.size(); ++first) {
        ExpectRefusals(steps, *backend, cases, first, size);
      }
    }
  }
}

TEST(ToyRefusals, EachIsRefusedByItsOwnCheckInEveryLaneAndLayout) {
  std::vector<ToyCase> cases = ReadToyCases();
  // This one passes every check before the hash.
  cases.push_back({Refusal::kNone, "390fbe006d", "030f930d1c1d3535820832"});
  // The order of this challenge's kernel is too small.
  cases.push_back(
      {Refusal::kChallengeKernel, "b1031013e3", "91087711011b171f6b8f23"});
  ExpectToyRefusals(kToy, cases);
}

// In a longer chain, a fault in the second isogeny makes the third fail too.
// With three isogenies, only the second is checked.
TEST(ToyRefusals, TheSecondIsogenyIsChecked) {
  ExpectToyRefusals(
      {.prime = kToyTheta13, .challenge_bits = 8, .response_length = 3},
      {{Refusal::kStepDegenerate, "28044e048b", "c10665100f0e1a1f557c88"},
       {Refusal::kStepNotIsotropic, "ef01160314", "8005cd0e0d0f050ef8e86c"}});
}

// These chains reach a product with their fourth isogeny, and go on through
// products, so no later isogeny has a zero. Only H(S(O)) shows it, and the
// strategy for this length does not double on that codomain.
TEST(ToyRefusals, AProductIsRefusedWhereTheStrategyDoesNotDouble) {
  ExpectToyRefusals(
      {.prime = kToyTheta13, .challenge_bits = 8, .response_length = 8},
      {{Refusal::kStepDegenerate, "390fbe006d",
        "030f930dbc00eb02a500b502820832"},
       {Refusal::kStepDegenerate, "f1090012bc",
        "430372112900e902ba032d01581a9b"}});
}

// The first key is sound. In the others' bases, P has Z = 0, Q has Z = 0, and
// P - Q has X = 0.
TEST(ToyRefusals, AKeyIsRefusedForEachPointOfItsBasis) {
  std::vector<sqisign::KeyRound> keys;
  for (const char* key :
       {"390fbe006d", "00002e08e6", "060000004a", "0000a41244"}) {
    keys.push_back({Must(DecodePublicKey(kToy, FromHex(key)))});
  }
  const sqisign::VerifierSteps steps(kToy);
  for (const Backend* backend : BackendsFor(kToyTheta13)) {
    EXPECT_EQ(BitsOf(RunStep(steps.expand_key, *backend, keys), keys.size()),
              (std::vector{true, false, false, false}));
  }
}

}  // namespace
}  // namespace isosign::testing
