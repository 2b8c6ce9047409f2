#include "server/audit/audit_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "common/descriptor.h"

namespace isosign::server {
namespace {

// Gives false, and leaves the cause in errno.
bool MoveAside(const AuditFile& file) {
  const auto name = [&](int age) {
    return age == 0 ? file.path : absl::StrCat(file.path, ".", age);
  };
  // Only as far as the first gap, so that a second try drops no second file.
  int age = 1;
  while (age < file.old_files && access(name(age).c_str(), F_OK) == 0) ++age;
  for (; age > 0; --age) {
    if (std::rename(name(age - 1).c_str(), name(age).c_str()) != 0) {
      return false;
    }
  }
  return true;
}

}  // namespace

absl::Status AuditFile::Append(const std::string& lines, bool sync) const {
  const auto failure = [this] {
    return absl::UnavailableError(
        absl::StrCat("cannot write the audit log ", path, ": ",
                     std::generic_category().message(errno)));
  };
  const Descriptor file(
      open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600));
  struct stat before{};
  if (!file || fstat(*file, &before) != 0) return failure();
  // A pipe or a terminal has no size, and cannot be synced.
  const bool regular = S_ISREG(before.st_mode);
  if (regular && before.st_size > 0 &&
      before.st_size + lines.size() > max_size) {
    return MoveAside(*this) ? Append(lines, sync) : failure();
  }
  if (WriteAll(file, AsBytes(lines)) &&
      (!sync || !regular || fdatasync(*file) == 0)) {
    return absl::OkStatus();
  }
  absl::Status status = failure();
  if (regular && ftruncate(*file, before.st_size) != 0) status = failure();
  return status;
}

}  // namespace isosign::server
