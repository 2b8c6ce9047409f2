// Reads the RFC 7512 URIs that name keys in PKCS #11 tokens. p11-kit does the
// parsing.

#ifndef ISOSIGN_SERVER_KEYSTORE_PROVIDERS_TOKEN_URI_H_
#define ISOSIGN_SERVER_KEYSTORE_PROVIDERS_TOKEN_URI_H_

#include <p11-kit/p11-kit.h>
#include <p11-kit/uri.h>

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/base/openssl.h"

namespace isosign::server {

// Returns the URIs in `text`, which are separated by white space. A URI may
// have spaces of its own, so each must start with its scheme.
std::vector<std::string> SplitTokenUris(absl::string_view text);

// An RFC 7512 URI that names one secret key, and the file of its token's PIN.
class TokenUri {
 public:
  // Fails with INVALID_ARGUMENT, whose message does not repeat `text`.
  static absl::StatusOr<std::shared_ptr<const TokenUri>> Parse(
      const std::string& text);

  P11KitUri* get() const { return uri_.get(); }
  // Returns the URI without its query, for messages.
  const std::string& name() const { return name_; }
  // This is empty for a token that needs no PIN.
  const std::string& pin_file() const { return pin_file_; }
  // Returns the label and the id by which the URI names its key.
  std::vector<CK_ATTRIBUTE> NamingAttributes() const;

 private:
  Owned<P11KitUri, p11_kit_uri_free> uri_;
  std::string name_;
  std::string pin_file_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_PROVIDERS_TOKEN_URI_H_
