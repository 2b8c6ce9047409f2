// The audit log's file, and the older ones beside it.

#ifndef ISOSIGN_SERVER_AUDIT_AUDIT_FILE_H_
#define ISOSIGN_SERVER_AUDIT_AUDIT_FILE_H_

#include <cstddef>
#include <string>

#include "absl/status/status.h"

namespace isosign::server {

struct AuditFile {
  // Adds all of `lines` or, if it fails, none. A file that would pass
  // `max_size` is first moved aside. Blocks; every error is UNAVAILABLE.
  absl::Status Append(const std::string& lines, bool sync) const;

  std::string path;
  size_t max_size = 0;
  int old_files = 0;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_AUDIT_AUDIT_FILE_H_
