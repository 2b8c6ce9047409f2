#include "common/caller_name.h"

#include "common/policy.h"
#include "gmock/gmock.h"

namespace isosign {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Policy Granting(const std::string& caller) {
  return Policy::Parse(caller + " all *").value();
}

TEST(CallerName, NoKindOfNamePassesForAnother) {
  for (const char* name :
       {"spiffe://example.org/admin", "ipv4:127.0.0.1", ""}) {
    EXPECT_EQ(CallerFromDnsName(name), std::nullopt) << name;
  }
  for (const char* uri :
       {"billing.example.org", "ipv4:127.0.0.1", "IPv6:[::1]", "/a:b", ""}) {
    EXPECT_EQ(CallerFromUri(uri), std::nullopt) << uri;
  }
  EXPECT_EQ(CallerFromDnsName("Build01.Corp.Test."), "build01.corp.test.");
  EXPECT_FALSE(Granting("a.test").GrantsOf("a.test.").CheckAny().ok());
  EXPECT_FALSE(Granting("a.*").GrantsOf("a.b://c/d").CheckAny().ok());
  EXPECT_EQ(CallerFromUri("urn:Build:01"), "urn:Build:01");
}

TEST(CallerName, EachSpellingOfANameMatchesItWithNoWarning) {
  for (const auto& [line, caller] :
       std::vector<std::pair<std::string, std::string>>{
           {"Build01.Corp.Test", "build01.corp.test"},
           {"build01.corp.test.", "build01.corp.test"},
           {"BUILD*", "build01.corp.test"},
           {"ipv6:[::1]", "ipv6:[::1]"},
           {"ipv6:%5B::1%5D", "ipv6:[::1]"},
           {"ipv6:%5Bfd00:*", "ipv6:[fd00::7]"},
           {"ipv6:FD00:0:0::7", "ipv6:[fd00::7]"},
           {"ipv6:[::ffff:10.0.0.7]", "ipv4:10.0.0.7"},
           {"IPv4:10.0.*", "ipv4:10.0.0.7"},
           {"spiffe:*", "spiffe://example.org/A"},
           {"spiffe://example.org*", "spiffe://example.org/A"},
           {"spiffe://example.org/*", "spiffe://example.org/A"},
           {"*", "urn:a"}}) {
    const Policy policy = Granting(line);
    EXPECT_TRUE(policy.GrantsOf(caller).CheckAny().ok()) << line;
    EXPECT_THAT(policy.warnings(), IsEmpty()) << line;
  }
  EXPECT_FALSE(Granting("spiffe://example.org/A")
                   .GrantsOf("spiffe://example.org/a")
                   .CheckAny()
                   .ok());
}

TEST(CallerName, ALineThatCanNeverMatchSaysWhy) {
  for (const auto& [line, cause] :
       std::vector<std::pair<std::string, std::string>>{
           {"DNS:build.test", "label"},
           {"URI:spiffe://example.org/a", "label"},
           {"CN=build", "subject"},
           {"10.0.0.7", "ipv4:10.0.0.7"},
           {"::1", "ipv6:[::1]"},
           {"ipv4:10.0.0.7:443", "port"},
           {"ipv4:10.0.0.0/8", "mask"},
           {"build.test:443", "port"},
           {"\"build.test\"", "quotes"},
           {"b\u00fcild.test", "ASCII"},
           {"spiffe://Example.org/*", "trust domain"},
           {"spiffe://example.org/a/", "empty segment"},
           {"spiffe://example.org", "no path"}}) {
    EXPECT_THAT(Granting(line).warnings(), ElementsAre(HasSubstr(cause)))
        << line;
  }
}

}  // namespace
}  // namespace isosign
