// Defines the interface to where audit lines go: a file, or an open stream.

#ifndef ISOSIGN_SERVER_AUDIT_AUDIT_SINK_H_
#define ISOSIGN_SERVER_AUDIT_AUDIT_SINK_H_

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/base/warning.h"

namespace isosign::server {

// A destination for lines, for one thread at a time. Its methods block, and
// every error is UNAVAILABLE.
class AuditSink {
 public:
  virtual ~AuditSink() = default;

  // Adds whole lines. With `sync`, they are on the disk when it returns.
  virtual absl::Status Append(const std::string& lines, bool sync) = 0;
  // Returns whether a line could be added now, without adding one.
  virtual absl::Status Probe() = 0;
};

struct AuditOptions {
  std::string path;
  size_t max_size = 0;
  int old_files = 0;
  OnWarning on_warning;
};

inline absl::Status CannotAudit(const std::string& path,
                                const std::string& cause) {
  return absl::UnavailableError("cannot write the audit log " + path + ": " +
                                cause);
}

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_AUDIT_AUDIT_SINK_H_
