// Loads the TLS files, and checks a peer's certificate against them.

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

// The contents of the TLS files at one moment.
class Certificates {
 public:
  // Loads the files. Fails unless every file parses to its end, the key is the
  // certificate's, and the certificate is valid now.
  static absl::StatusOr<Certificates> Load(const TlsFiles& files);

  // Returns our key and chain as plain PEM. It is empty if the files name only
  // a CA.
  const Secret& identity() const { return identity_; }
  absl::Time expiry() const { return expiry_; }
  // Returns a message for each certificate in the CA file that can vouch for no
  // peer.
  const std::vector<std::string>& warnings() const { return warnings_; }

  // Returns the rule for an X509-SVID that a peer's PEM certificate breaks. It
  // is empty if it breaks none, or has no SPIFFE ID.
  static std::string SvidFault(ByteView certificate);

  // Verifies a peer, and returns why it is rejected, if it is. `chain` is PEM,
  // with the peer's own certificate first. With a `host` the peer must be the
  // server of that name or address, and without one it must be a client.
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
