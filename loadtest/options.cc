#include "loadtest/options.h"

#include <algorithm>
#include <array>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace isosign::load {
namespace {

constexpr std::array<const char*, 4> kOpNames = {"sign", "verify", "confirm",
                                                 "disavow"};
constexpr int kMaxWeight = 1000000;

}  // namespace

const char* OpName(Op op) { return kOpNames[static_cast<size_t>(op)]; }

absl::StatusOr<std::vector<Share>> ParseMix(
    const std::vector<std::string>& terms) {
  std::vector<Share> mix;
  for (const std::string& term : terms) {
    const auto bad = [&term](const auto&... why) {
      return absl::InvalidArgumentError(
          absl::StrCat("--op: '", term, "' ", why...));
    };
    const size_t equals = term.find('=');
    const auto name = std::ranges::find(kOpNames, term.substr(0, equals));
    if (name == kOpNames.end()) {
      return bad("is not sign, verify, confirm or disavow");
    }
    Share share{static_cast<Op>(name - kOpNames.begin()), 1};
    if (equals != std::string::npos &&
        (!absl::SimpleAtoi(term.substr(equals + 1), &share.weight) ||
         share.weight < 1 || share.weight > kMaxWeight)) {
      return bad("needs a whole weight from 1 to ", kMaxWeight);
    }
    if (std::ranges::count(mix, share.op, &Share::op) != 0) {
      return bad("repeats an operation");
    }
    mix.push_back(share);
  }
  return mix;
}

}  // namespace isosign::load
