#include "common/grpc_workarounds/library_logs.h"

#include <google/protobuf/stubs/common.h>
#include <grpc/support/log.h>
#include <grpcpp/version_info.h>

#include <atomic>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "common/mutex.h"

#if GOOGLE_PROTOBUF_VERSION < 4022000
#include <google/protobuf/stubs/logging.h>
#endif

namespace isosign {
namespace {

// OpenSSL's text for SSL_R_PEER_DID_NOT_RETURN_A_CERTIFICATE.
constexpr char kNoCertificate[] = "peer did not return a certificate";

std::atomic<LibraryLogSink> log_sink = nullptr;

// The callbacks of the live MissingCertificateObservers.
struct Observers {
  // It is never destroyed, since gRPC's threads may log during the exit.
  static Observers& Get() {
    static auto& observers = *new Observers;
    return observers;
  }

  Mutex mutex;
  std::set<const std::function<void()>*> callbacks ABSL_GUARDED_BY(mutex);
};

#if GRPC_CPP_VERSION_MAJOR == 1 && GRPC_CPP_VERSION_MINOR < 65
void OnGrpcLog(gpr_log_func_args* entry) {
  if (!absl::StrContains(entry->message, kNoCertificate)) {
    return log_sink.load()("grpc", entry->severity == GPR_LOG_SEVERITY_ERROR,
                           entry->message);
  }
  Observers& observers = Observers::Get();
  const MutexLock lock(observers.mutex);
  for (const auto* on_refusal : observers.callbacks) (*on_refusal)();
}

void CaptureGrpcLog() { gpr_set_log_function(&OnGrpcLog); }
#else
void CaptureGrpcLog() {}
#endif

void CaptureProtobufLog() {
  // Protobuf 22 calls itself 4.22.
#if GOOGLE_PROTOBUF_VERSION < 4022000
  google::protobuf::SetLogHandler([](google::protobuf::LogLevel, const char*,
                                     int, const std::string& message) {
    log_sink.load()("protobuf", /*is_error=*/true, message);
  });
#endif
}

}  // namespace

void CaptureLibraryLogs(LibraryLogSink sink) {
  LibraryLogSink none = nullptr;
  if (!log_sink.compare_exchange_strong(none, sink)) return;
  CaptureGrpcLog();
  CaptureProtobufLog();
}

MissingCertificateObserver::MissingCertificateObserver(
    std::function<void()> on_refusal)
    : on_refusal_(std::move(on_refusal)) {
  Observers& observers = Observers::Get();
  const MutexLock lock(observers.mutex);
  observers.callbacks.insert(&on_refusal_);
}

MissingCertificateObserver::~MissingCertificateObserver() {
  Observers& observers = Observers::Get();
  const MutexLock lock(observers.mutex);
  observers.callbacks.erase(&on_refusal_);
}

}  // namespace isosign
