// Captures the log messages of gRPC and protobuf, which would otherwise go to
// standard error in their own formats.
//
// Needed by: gRPC before 1.65 and protobuf before 22. Later versions log
// through Abseil and have no such hooks, so with them nothing is captured.

#ifndef ISOSIGN_COMMON_GRPC_WORKAROUNDS_LIBRARY_LOGS_H_
#define ISOSIGN_COMMON_GRPC_WORKAROUNDS_LIBRARY_LOGS_H_

#include <functional>
#include <string>

namespace isosign {

// Receives one message, on any thread. `library` is "grpc" or "protobuf".
using LibraryLogSink = void (*)(const char* library, bool is_error,
                                const std::string& message);

// Sends both libraries' messages to `sink` from now on. Only the first call in
// a process has any effect.
void CaptureLibraryLogs(LibraryLogSink sink);

// Reports the TLS clients that gRPC refuses for having no certificate.
//
// gRPC ends such a handshake before it calls our certificate verifier, and says
// so only in its log. So this needs CaptureLibraryLogs, and it hears of every
// server in the process. It is only for reporting: the refusal does not depend
// on it.
class MissingCertificateObserver {
 public:
  // `on_refusal` is called on any thread, until this object is destroyed.
  explicit MissingCertificateObserver(std::function<void()> on_refusal);
  MissingCertificateObserver(const MissingCertificateObserver&) = delete;
  MissingCertificateObserver& operator=(const MissingCertificateObserver&) =
      delete;
  ~MissingCertificateObserver();

 private:
  const std::function<void()> on_refusal_;
};

}  // namespace isosign

#endif  // ISOSIGN_COMMON_GRPC_WORKAROUNDS_LIBRARY_LOGS_H_
