// One reading of the TLS files, and the check of a peer against it.

#ifndef ISOSIGN_COMMON_CERTIFICATES_H_
#define ISOSIGN_COMMON_CERTIFICATES_H_

#include <openssl/x509.h>

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "common/tls.h"
#include "core/base/bytes.h"
#include "core/base/openssl.h"
#include "core/base/secret.h"

namespace isosign {

class Certificates {
 public:
  // Fails unless every file parses to its end, the key is the certificate's,
  // and the certificate is valid now.
  static absl::StatusOr<Certificates> Load(const TlsFiles& files);

  // Our key and chain as plain PEM. Empty if the files name only a CA.
  const Secret& identity() const { return identity_; }
  absl::Time expiry() const { return expiry_; }
  // One message for each certificate in the CA file that can vouch for no peer.
  const std::vector<std::string>& warnings() const { return warnings_; }

  // Says which rule for an X509-SVID a peer's PEM certificate breaks. Empty if
  // it breaks none, or has no SPIFFE ID.
  static std::string SvidFault(ByteView certificate);

  // `chain` is PEM, the peer's own certificate first. With a `host` the peer
  // must be the server of that name or address; without, it must be a client.
  // `intermediates` receives, as PEM, the CAs between an accepted peer and its
  // trust anchor.
  std::optional<TlsRejection> CheckPeer(
      ByteView chain, const std::optional<std::string>& host,
      std::vector<std::string>* intermediates = nullptr) const;

 private:
  Certificates() = default;
  absl::Status LoadAuthorities(const std::string& path);
  absl::Status LoadIdentity(const TlsFiles& files);

  // The trust anchors are the certificates in the CA file whose issuers are not
  // in it. The others are only links, so that their issuers' constraints hold.
  Owned<X509_STORE, X509_STORE_free> anchors_{X509_STORE_new()};
  std::vector<Owned<X509, X509_free>> links_;
  std::vector<std::string> warnings_;
  Secret identity_;
  absl::Time expiry_ = absl::InfiniteFuture();
};

}  // namespace isosign

#endif  // ISOSIGN_COMMON_CERTIFICATES_H_
