// Keeps unauthorized calls from pushing the rest of the history out of the
// audit log's files.
//
// Their lines may fill a tenth of each file, in fair shares among the callers.
// The others go to a side file, which is rotated by itself.

#ifndef ISOSIGN_SERVER_AUDIT_DENIED_LINES_H_
#define ISOSIGN_SERVER_AUDIT_DENIED_LINES_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "server/audit/audit_file.h"

namespace isosign::server {

// Decides which file the line of a denied call goes to. Only one thread at a
// time may use it.
class DeniedLines {
 public:
  // `main` was made with `options`, and must outlive this.
  DeniedLines(const AuditFile& main, const AuditOptions& options);

  // Takes room for a line in the main file, and returns whether there was any.
  bool TakeRoom(const std::string& caller, size_t size);

  AuditFile& side_file() { return side_file_; }

 private:
  const AuditFile& main_;
  AuditFile side_file_;
  const size_t allowance_;
  // These count the lines in one generation of the main file.
  uint64_t generation_ = 0;
  size_t used_ = 0;
  std::map<std::string, size_t> used_by_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_AUDIT_DENIED_LINES_H_
