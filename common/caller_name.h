// Defines the names of callers, and how a policy spells them.
//
// A caller is known by a URI, a DNS name or an address. No name of one kind can
// pass for a name of another: a DNS name has no colon, an address starts with
// "ipv4:" or "ipv6:", and a URI starts with any other scheme.

#ifndef ISOSIGN_COMMON_CALLER_NAME_H_
#define ISOSIGN_COMMON_CALLER_NAME_H_

#include <optional>
#include <string>
#include <vector>

namespace isosign {

// These return the caller's name for an alternative name in its certificate, or
// nothing if the text is not a name of that kind.
std::optional<std::string> CallerFromUri(const std::string& uri);
// The result is in lower case. A dot at its end stays: a CA's name constraints
// take that for another name, and so must we.
std::optional<std::string> CallerFromDnsName(const std::string& name);

// Returns "ipv6:[::1]:4000" for gRPC's "ipv6:%5B::1%5D:4000".
std::string DecodePeer(const std::string& peer);

// Returns whether a policy's prefix, without its '*', covers `caller`.
bool MatchesPrefix(const std::string& caller, const std::string& prefix);

// What the first column of a policy's line stands for.
struct CallerPattern {
  // The names, or the starts of names, that it matches.
  std::vector<std::string> names;
  // Why no caller can match it, as the rest of a sentence. Empty if one can.
  std::string fault;
  // Whether it can match only a name from a certificate.
  bool needs_certificate = false;
};

// Parses the first column of a policy's line. `text` leaves out the '*' that
// ends a prefix.
CallerPattern ReadCallerPattern(const std::string& text, bool is_prefix);

}  // namespace isosign

#endif  // ISOSIGN_COMMON_CALLER_NAME_H_
