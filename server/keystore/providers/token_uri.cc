#include "server/keystore/providers/token_uri.h"

#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/text_file.h"
#include "core/base/status_macros.h"

namespace isosign::server {
namespace {

// Returns whether the white space between a URI's start and its next word only
// separates attributes, as when a long URI is wrapped. RFC 7512 ignores that.
bool IsBetweenAttributes(absl::string_view start, absl::string_view word) {
  if (const size_t query = start.find('?'); query != start.npos) {
    return query == start.size() - 1 || start.back() == '&' ||
           word.front() == '&';
  }
  const absl::string_view path = start.substr(start.find(':') + 1);
  return path.empty() || path.back() == ';' || word.front() == ';' ||
         word.front() == '?';
}

absl::Status BadUri(const std::string& why) {
  return absl::InvalidArgumentError("--master-key-pkcs11 " + why);
}

// Returns whether the URI gives one of its attributes two different values.
// RFC 7512 forbids that, but p11-kit would silently take the last. A vendor's
// attributes may repeat in the query.
bool HasContradiction(absl::string_view uri) {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(uri.substr(uri.find(':') + 1), absl::MaxSplits('?', 1));
  std::vector<absl::string_view> attributes = absl::StrSplit(parts.first, ';');
  for (const absl::string_view attribute : absl::StrSplit(parts.second, '&')) {
    for (const char* name : {"pin-source=", "module-name=", "module-path="}) {
      if (absl::StartsWith(attribute, name)) attributes.push_back(attribute);
    }
  }
  std::map<absl::string_view, absl::string_view> seen;
  for (const absl::string_view attribute : attributes) {
    const absl::string_view name = attribute.substr(0, attribute.find('='));
    if (seen.emplace(name, attribute).first->second != attribute) return true;
  }
  return false;
}

bool ConsumePrefixInAnyCase(absl::string_view& text, absl::string_view prefix) {
  if (!absl::StartsWithIgnoreCase(text, prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Returns the path in a pin-source, which may be a path or a file: URI.
absl::StatusOr<std::string> PinFileOf(absl::string_view source) {
  const bool is_uri = ConsumePrefixInAnyCase(source, "file:");
  // The only host that the URI may name is this one.
  const bool has_host =
      is_uri && (ConsumePrefixInAnyCase(source, "//localhost") ||
                 ConsumePrefixInAnyCase(source, "//"));
  if (source.empty() || source.front() == '|' ||
      (has_host && source.front() != '/') ||
      (!is_uri && source.front() != '/' && absl::StrContains(source, ':'))) {
    return BadUri("has a pin-source that is not a file");
  }
  return std::string(source);
}

}  // namespace

std::vector<std::string> SplitTokenUris(absl::string_view text) {
  std::vector<std::string> uris;
  for (const absl::string_view word :
       absl::StrSplit(text, absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty())) {
    if (uris.empty() || absl::StartsWithIgnoreCase(word, "pkcs11:")) {
      uris.emplace_back(word);
    } else if (IsBetweenAttributes(uris.back(), word)) {
      absl::StrAppend(&uris.back(), word);
    } else {
      absl::StrAppend(&uris.back(), "%20", word);
    }
  }
  return uris;
}

absl::StatusOr<std::shared_ptr<const TokenUri>> TokenUri::Parse(
    const std::string& text) {
  // The log is JSON, and p11-kit would write its own lines there.
  p11_kit_be_quiet();
  // A pin-value is refused even behind the wrong separator, where it would
  // become part of a message.
  if (absl::StrContains(absl::AsciiStrToLower(text), "pin-value=")) {
    return BadUri(
        "has a pin-value, which any user of the machine could read; put the "
        "PIN in a file, and name it with pin-source");
  }
  auto uri = std::make_shared<TokenUri>();
  uri->uri_.reset(p11_kit_uri_new());
  const int result =
      p11_kit_uri_parse(text.c_str(), P11_KIT_URI_FOR_ANY, uri->get());
  if (result != P11_KIT_URI_OK) {
    return BadUri(
        absl::StrCat("is not an RFC 7512 URI: ", p11_kit_uri_message(result)));
  }
  if (p11_kit_uri_any_unrecognized(uri->get())) {
    return BadUri(
        "has an attribute or a type that RFC 7512 does not define, or a value "
        "that is too long for PKCS #11");
  }
  if (HasContradiction(text)) {
    return BadUri("gives an attribute twice, with different values");
  }
  if (uri->NamingAttributes().empty()) {
    return BadUri("names no key; give its object or its id");
  }
  if (const CK_ATTRIBUTE* type =
          p11_kit_uri_get_attribute(uri->get(), CKA_CLASS);
      type && *static_cast<CK_OBJECT_CLASS*>(type->pValue) != CKO_SECRET_KEY) {
    return BadUri("has a type other than secret-key");
  }
  if (const char* source = p11_kit_uri_get_pin_source(uri->get())) {
    ISOSIGN_ASSIGN_OR_RETURN(uri->pin_file_, PinFileOf(source));
    // This waits for a pipe. A missing file is reported when it is needed.
    ReadTextFile(uri->pin_file_).IgnoreError();
  }
  uri->name_ = text.substr(0, text.find('?'));
  return uri;
}

std::vector<CK_ATTRIBUTE> TokenUri::NamingAttributes() const {
  std::vector<CK_ATTRIBUTE> attributes;
  for (const CK_ATTRIBUTE_TYPE type : {CKA_LABEL, CKA_ID}) {
    if (const CK_ATTRIBUTE* given = p11_kit_uri_get_attribute(get(), type)) {
      attributes.push_back(*given);
    }
  }
  return attributes;
}

}  // namespace isosign::server
