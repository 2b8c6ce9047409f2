// Sets up mutual TLS for gRPC, from files that may change while the program
// runs.
//
// The files are read again twice a second, but a pipe only once. New contents
// serve new connections only if they are sound as a whole; until then the old
// ones stay. Each error about a certificate starts with its kind: "trust",
// "name" or "expiry".

#ifndef ISOSIGN_COMMON_TLS_H_
#define ISOSIGN_COMMON_TLS_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace grpc {
class ChannelCredentials;
class ServerCredentials;
}  // namespace grpc

namespace isosign {

// The paths of the PEM files. If all are empty, there is no TLS.
struct TlsFiles {
  std::string cert;
  std::string key;
  std::string ca;

  bool empty() const { return cert.empty() && key.empty() && ca.empty(); }
};

// Why a peer's certificate was refused.
struct TlsRejection {
  const char* kind;  // "trust", "name" or "expiry".
  std::string message;
};

// Callbacks for TLS events. Each may be null, and is called on any thread.
struct TlsObserver {
  // Is called after the first load and each change of the files, with the time
  // at which our own certificate expires, or why the new files were not
  // accepted.
  std::function<void(const absl::StatusOr<absl::Time>&)> on_load;
  // Is called when a peer's certificate is refused. It is not called for a
  // client that has none, which gRPC refuses by itself.
  std::function<void(const TlsRejection&)> on_rejection;
  // Is called after each load, for each certificate in the CA file that can
  // vouch for no peer.
  std::function<void(const std::string& message)> on_useless_ca;
  // Is called for a peer that is accepted, although its SPIFFE ID or its
  // certificate breaks the rules for an X509-SVID.
  std::function<void(const std::string& message)> on_invalid_svid;
};

// Makes a server's credentials, from all three files, or from none for plain
// text. With TLS, callers must present a certificate from the CA.
absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> MakeServerCredentials(
    const TlsFiles& files, TlsObserver observer = {});

// Makes a client's credentials, from all three files, the CA alone, or none for
// plain text. When the server is refused, calls fail with UNAVAILABLE and a
// message that includes the rejection's. When the server refuses us, only its
// log says why.
absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>>
MakeChannelCredentials(const TlsFiles& files, TlsObserver observer = {});

}  // namespace isosign

#endif  // ISOSIGN_COMMON_TLS_H_
