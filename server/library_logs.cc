#include "server/library_logs.h"

#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>

#include <string>

#include "server/base/log.h"

namespace isosign::server {

void CaptureLibraryLogs() {
  gpr_set_log_function([](gpr_log_func_args* entry) {
    LogThrottled(entry->severity == GPR_LOG_SEVERITY_ERROR ? LogLevel::kWarning
                                                           : LogLevel::kDebug,
                 "grpc", {{"message", entry->message}});
  });
  google::protobuf::SetLogHandler([](google::protobuf::LogLevel, const char*,
                                     int, const std::string& message) {
    LogThrottled(LogLevel::kWarning, "protobuf", {{"message", message}});
  });
}

}  // namespace isosign::server
