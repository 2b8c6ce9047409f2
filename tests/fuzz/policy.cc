// Any text as a policy. It means the same with CRLF, and grants a caller no
// more than a second copy of it would, and nothing that it does not name.

#include "common/policy.h"

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "tests/fuzz/fuzzer.h"

namespace isosign::testing {
namespace {

std::vector<bool> Decisions(const Policy& policy, const std::string& text) {
  std::vector<bool> decisions;
  for (const char* caller : {"spiffe://shop/billing", "ops.example", ""}) {
    const Grants grants = policy.GrantsOf(caller);
    for (size_t i = 0; i < std::size(kPermissionNames); ++i) {
      const auto permission = static_cast<Permission>(i);
      for (const char* key : {"invoices", "invoices-2", "z"}) {
        decisions.push_back(grants.Check(permission, key).ok());
        if (!decisions.back()) continue;
        ISOSIGN_CHECK(
            absl::StrContains(text, '*') ||
            (absl::StrContains(text, caller) && absl::StrContains(text, key)));
        ISOSIGN_CHECK(permission == Permission::kRead ||
                      absl::StrContains(text, "all") ||
                      absl::StrContains(text, kPermissionNames[i]));
        ISOSIGN_CHECK(grants.CheckAny().ok());
        ISOSIGN_CHECK(!IsOnAKey(permission) || grants.Readable().ok());
      }
    }
  }
  return decisions;
}

}  // namespace

std::vector<Bytes> Seeds() {
  return {
      ToBytes("# Billing\nspiffe://shop/billing sign,verify invoices,z\n"),
      ToBytes("ops.example\tall *\r\n\r\nspiffe://* prove,rotate invoices-*"),
      ToBytes("* verify-supplied,backup,restore,change-master-key *\n")};
}

void Check(ByteView input) {
  const std::string text = ToString(input);
  const absl::StatusOr<Policy> policy = Policy::Parse(text);
  const absl::StatusOr<Policy> again =
      Policy::Parse(absl::StrReplaceAll(text + "\n" + text, {{"\n", "\r\n"}}));
  ISOSIGN_CHECK(policy.ok() == again.ok());
  if (policy.ok()) {
    ISOSIGN_CHECK(Decisions(*policy, text) == Decisions(*again, text));
  } else {
    ISOSIGN_CHECK(absl::StartsWith(policy.status().message(), "line "));
  }
}

}  // namespace isosign::testing
