// Writes the audit log to a regular file, and rotates it.

#ifndef ISOSIGN_SERVER_AUDIT_AUDIT_FILE_H_
#define ISOSIGN_SERVER_AUDIT_AUDIT_FILE_H_

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <utility>

#include "common/descriptor.h"
#include "server/audit/audit_sink.h"

namespace isosign::server {

// Returns false, with the cause in errno, for a regular file that cannot grow.
bool HasRoomForLine(int descriptor);

// An audit sink for a regular file. It opens the file for each write, so
// another program may move it away.
class AuditFile final : public AuditSink {
 public:
  explicit AuditFile(AuditOptions options) : options_(std::move(options)) {}

  // Adds all of `lines` or, if it fails, none. A file that would exceed its
  // size is first moved aside.
  absl::Status Append(const std::string& lines, bool sync) override;
  absl::Status Probe() override;

  // Returns a number that changes each time the file is found to have started
  // afresh.
  uint64_t generation() const { return generation_; }

 private:
  // Opens the file, and creates its folder if that is missing.
  absl::StatusOr<Descriptor> Open();
  bool MoveAside() const;
  absl::Status LastError() const;

  const AuditOptions options_;
  bool has_opened_ = false;
  off_t size_ = 0;
  uint64_t generation_ = 0;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_AUDIT_AUDIT_FILE_H_
