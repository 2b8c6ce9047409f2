#include "common/spiffe.h"

#include <openssl/x509v3.h>

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/bytes.h"
#include "core/base/openssl.h"

namespace isosign {
namespace {

bool IsPathCharacter(char c) {
  return absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_';
}

std::vector<std::string> UrisOf(const X509* certificate) {
  const Owned<GENERAL_NAMES, GENERAL_NAMES_free> names(
      static_cast<GENERAL_NAMES*>(X509_get_ext_d2i(
          certificate, NID_subject_alt_name, nullptr, nullptr)));
  std::vector<std::string> uris;
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    const GENERAL_NAME* name = sk_GENERAL_NAME_value(names.get(), i);
    if (name->type != GEN_URI) continue;
    const ASN1_STRING* uri = name->d.uniformResourceIdentifier;
    uris.push_back(ToString(
        ByteView(ASN1_STRING_get0_data(uri), ASN1_STRING_length(uri))));
  }
  return uris;
}

std::string FindLeafFault(X509* leaf) {
  const uint32_t extensions = X509_get_extension_flags(leaf);
  const uint32_t usage = X509_get_key_usage(leaf);
  if ((extensions & EXFLAG_CA) != 0) return "it is a CA";
  if ((extensions & EXFLAG_KUSAGE) == 0 ||
      (usage & KU_DIGITAL_SIGNATURE) == 0) {
    return "its key usage does not state digitalSignature";
  }
  if ((usage & (KU_KEY_CERT_SIGN | KU_CRL_SIGN)) != 0) {
    return "its key usage has keyCertSign or cRLSign";
  }
  return "";
}

}  // namespace

bool IsSpiffeId(const std::string& uri) {
  return absl::StartsWithIgnoreCase(uri, "spiffe:");
}

std::string FindSpiffeIdFault(const std::string& id) {
  absl::string_view rest = id;
  if (!absl::ConsumePrefix(&rest, "spiffe://")) {
    return "it does not start with spiffe://";
  }
  const std::vector<std::string> parts = absl::StrSplit(rest, '/');
  const std::string& domain = parts.front();
  if (domain.empty() || !std::ranges::all_of(domain, IsPathCharacter) ||
      std::ranges::any_of(domain, absl::ascii_isupper)) {
    return "its trust domain must be lower-case letters, digits, '.', '-' and "
           "'_'";
  }
  if (parts.size() == 1) return "it has no path";
  for (size_t i = 1; i < parts.size(); ++i) {
    if (parts[i].empty() || parts[i] == "." || parts[i] == "..") {
      return "its path has an empty segment, '.' or '..'";
    }
    if (!std::ranges::all_of(parts[i], IsPathCharacter)) {
      return "its path must be letters, digits, '.', '-', '_' and '/'";
    }
  }
  return "";
}

std::string FindSvidFault(X509* leaf) {
  const std::vector<std::string> uris = UrisOf(leaf);
  const auto id = std::ranges::find_if(uris, IsSpiffeId);
  if (id == uris.end()) return "";
  std::string fault = uris.size() > 1
                          ? "it has more than one URI, and the first counts"
                          : FindSpiffeIdFault(*id);
  if (fault.empty()) fault = FindLeafFault(leaf);
  if (fault.empty()) return "";
  return absl::StrCat("the certificate of ",
                      absl::CHexEscape(id->substr(0, 200)),
                      " is not a valid X509-SVID: ", fault);
}

}  // namespace isosign
