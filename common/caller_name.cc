#include "common/caller_name.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "common/spiffe.h"

namespace isosign {
namespace {

constexpr char kIpv4[] = "ipv4:";
constexpr char kIpv6[] = "ipv6:";

bool IsAddress(const std::string& name) {
  return absl::StartsWithIgnoreCase(name, kIpv4) ||
         absl::StartsWithIgnoreCase(name, kIpv6);
}

// Whether `text` starts with a scheme and a colon (RFC 3986, section 3.1).
bool HasScheme(const std::string& text) {
  const auto end = std::ranges::find_if_not(text, [](char c) {
    return absl::ascii_isalnum(c) || c == '+' || c == '-' || c == '.';
  });
  return end != text.end() && *end == ':' && absl::ascii_isalpha(text[0]);
}

// Underscores are not in RFC 1123, but certificates have them.
bool HasOnlyHostCharacters(const std::string& text) {
  return std::ranges::all_of(text, [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '.' || c == '_';
  });
}

// The name of the caller at an IP address, however the address is written.
std::optional<std::string> CallerFromIp(absl::string_view text) {
  if (absl::ConsumePrefix(&text, "[") && !absl::ConsumeSuffix(&text, "]")) {
    return std::nullopt;
  }
  const std::string address(text);
  in6_addr bits{};
  std::array<char, INET6_ADDRSTRLEN> written{};
  if (inet_pton(AF_INET, address.c_str(), &bits) == 1) return kIpv4 + address;
  if (inet_pton(AF_INET6, address.c_str(), &bits) != 1) return std::nullopt;
  if (IN6_IS_ADDR_V4MAPPED(&bits)) {
    inet_ntop(AF_INET, &bits.s6_addr[12], written.data(), written.size());
    return absl::StrCat(kIpv4, written.data());
  }
  inet_ntop(AF_INET6, &bits, written.data(), written.size());
  return absl::StrCat(kIpv6, "[", written.data(), "]");
}

CallerPattern ReadAddress(const std::string& text, bool is_prefix) {
  const std::string name = absl::AsciiStrToLower(DecodePeer(text));
  const std::string address = name.substr(sizeof(kIpv4) - 1);
  if (!is_prefix) {
    if (const auto caller = CallerFromIp(address)) return {.names = {*caller}};
    // A link-local address has the number of its interface after a '%'.
    if (name.starts_with("ipv6:[fe80:") && name.ends_with(']')) {
      return {.names = {name}};
    }
  } else if (name.starts_with(kIpv4)
                 ? address.find_first_not_of("0123456789.") == std::string::npos
                 : address.empty() || address.starts_with('[')) {
    return {.names = {name}};
  }
  return {.fault =
              "is not an address such as ipv4:10.0.0.7 or ipv6:[fd00::7], "
              "with no port or mask; for a range, end its start with '*'"};
}

std::string FindUriFault(const std::string& text, bool is_prefix) {
  for (const char* label : {"DNS:", "URI:", "IP:", "email:"}) {
    if (absl::StartsWithIgnoreCase(text, label)) {
      return absl::StrCat("starts with OpenSSL's label '", label,
                          "', which is no part of a caller's name");
    }
  }
  if (!HasScheme(text)) return "is not a URI, since it has no scheme";
  const std::string rest = text.substr(text.find(':') + 1);
  if (!rest.empty() && std::ranges::all_of(rest, absl::ascii_isdigit)) {
    return "has a port, which is no part of a caller's name";
  }
  if (!IsSpiffeId(text)) return "";
  // A prefix is sound if it is the start of some sound ID.
  std::string fault = FindSpiffeIdFault(text);
  for (const char* ending : {"a", "a/a", "/a/a", "//a/a"}) {
    if (is_prefix && FindSpiffeIdFault(text + ending).empty()) return "";
  }
  return fault.empty() ? "" : "is not a valid SPIFFE ID: " + fault;
}

CallerPattern ReadHostName(const std::string& text, bool is_prefix) {
  const std::string lower = absl::AsciiStrToLower(text);
  CallerPattern pattern{.needs_certificate = true};
  if (is_prefix) {
    // With no dot it may also be the start of a URI or of an address.
    pattern.names = {lower};
    if (text != lower) pattern.names.push_back(text);
    pattern.needs_certificate =
        !absl::StartsWith(kIpv4, lower) && !absl::StartsWith(kIpv6, lower);
  } else {
    pattern.names = {lower};
    if (lower.ends_with('.'))
      pattern.names.push_back(lower.substr(0, lower.size() - 1));
  }
  if (!HasOnlyHostCharacters(text)) {
    pattern.fault =
        "is not a URI, a DNS name or an address; a certificate's subject does "
        "not name a caller";
  }
  return pattern;
}

}  // namespace

std::optional<std::string> CallerFromUri(const std::string& uri) {
  if (!HasScheme(uri) || IsAddress(uri)) return std::nullopt;
  return uri;
}

std::optional<std::string> CallerFromDnsName(const std::string& name) {
  if (name.empty() || absl::StrContains(name, ':')) return std::nullopt;
  return absl::AsciiStrToLower(name);
}

std::string DecodePeer(const std::string& peer) {
  return absl::StrReplaceAll(peer, {{"%5B", "["}, {"%5D", "]"}, {"%25", "%"}});
}

bool MatchesPrefix(const std::string& caller, const std::string& prefix) {
  // A scheme may have a dot, but such a prefix is meant for DNS names.
  const bool is_for_hosts =
      absl::StrContains(prefix, '.') && !absl::StrContains(prefix, ':');
  return caller.starts_with(prefix) &&
         !(is_for_hosts && absl::StrContains(caller, ':'));
}

CallerPattern ReadCallerPattern(const std::string& text, bool is_prefix) {
  if (IsAddress(text)) return ReadAddress(text, is_prefix);
  CallerPattern pattern =
      absl::StrContains(text, ':')
          ? CallerPattern{{text}, FindUriFault(text, is_prefix), true}
          : ReadHostName(text, is_prefix);
  if (const auto caller = CallerFromIp(text)) {
    pattern.fault = "is an address; write it as " + *caller;
  } else if (!std::ranges::all_of(text, absl::ascii_isgraph) ||
             text.starts_with('"') || text.starts_with('\'')) {
    pattern.fault = "has quotes or a character that is not printable ASCII";
  }
  return pattern;
}

}  // namespace isosign
