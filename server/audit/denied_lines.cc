#include "server/audit/denied_lines.h"

#include <utility>

#include "core/engine/fair_queue.h"

namespace isosign::server {

DeniedLines::DeniedLines(const AuditFile& main, const AuditOptions& options)
    : main_(main),
      side_file_({.path = options.path + ".denied",
                  .max_size = options.max_size,
                  .old_files = 1,
                  .on_warning = options.on_warning}),
      allowance_(options.max_size / 10) {}

bool DeniedLines::TakeRoom(const std::string& caller, size_t size) {
  if (std::exchange(generation_, main_.generation()) != main_.generation()) {
    used_ = 0;
    used_by_.clear();
  }
  const size_t left = allowance_ - used_;
  if (size > left || !batch::WithinFairShare(used_by_[caller], left))
    return false;
  used_by_[caller] += size;
  used_ += size;
  return true;
}

}  // namespace isosign::server
