#include "server/audit/audit_file.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "server/base/folder.h"

namespace isosign::server {

bool HasRoomForLine(int descriptor) {
  constexpr size_t kLineRoom = 4096;
  struct stat file{};
  if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode)) return true;
  struct statvfs disk{};
  if (fstatvfs(descriptor, &disk) == 0 && disk.f_blocks > 0 &&
      (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) == 0) {
    errno = ENOSPC;
    return false;
  }
  rlimit largest{};
  getrlimit(RLIMIT_FSIZE, &largest);
  errno = EFBIG;
  return file.st_size + kLineRoom <= largest.rlim_cur;
}

absl::Status AuditFile::Append(const std::string& lines, bool sync) {
  ISOSIGN_ASSIGN_OR_RETURN(const Descriptor file, Open());
  struct stat before{};
  if (fstat(*file, &before) != 0) return LastError();
  if (!S_ISREG(before.st_mode)) {
    return CannotAudit(options_.path, "it is no longer a regular file");
  }
  if (std::exchange(size_, before.st_size) > before.st_size) ++generation_;
  if (size_ > 0 && !lines.empty() && size_ + lines.size() > options_.max_size) {
    return MoveAside() ? Append(lines, sync) : LastError();
  }
  if (WriteAll(file, AsBytes(lines)) && (!sync || fdatasync(*file) == 0)) {
    size_ += static_cast<off_t>(lines.size());
    return absl::OkStatus();
  }
  absl::Status status = LastError();
  if (ftruncate(*file, before.st_size) != 0) status = LastError();
  return status;
}

absl::Status AuditFile::Probe() {
  absl::Status opened = Append("", /*sync=*/false);
  if (!opened.ok()) return opened;
  ISOSIGN_ASSIGN_OR_RETURN(const Descriptor file, Open());
  return HasRoomForLine(*file) ? absl::OkStatus() : LastError();
}

absl::StatusOr<Descriptor> AuditFile::Open() {
  const bool is_first = !std::exchange(has_opened_, true);
  const auto folder = std::filesystem::path(options_.path).parent_path();
  for (bool has_made_folder = false;; has_made_folder = true) {
    // A FIFO that has taken the file's place must not block.
    Descriptor file(open(options_.path.c_str(),
                         O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK | O_CLOEXEC,
                         0600));
    if (file && has_made_folder && !is_first) {
      options_.on_warning(
          Warning::kAuditFolderLost,
          absl::StrCat("the folder of the audit log, ", folder.string(),
                       ", was gone with its files, and has been made again"));
    }
    if (file) return file;
    if (has_made_folder || (errno != ENOENT && errno != ENOTDIR))
      return LastError();
    const absl::Status made = MakePrivateFolder(folder, "--audit-log");
    if (!made.ok())
      return CannotAudit(options_.path, std::string(made.message()));
  }
}

// Rotates the files. On failure it returns false, and leaves the cause in
// errno.
bool AuditFile::MoveAside() const {
  const auto name = [this](int age) {
    return age == 0 ? options_.path : absl::StrCat(options_.path, ".", age);
  };
  // Only as far as the first gap, so that a second try drops no second file.
  int age = 1;
  while (age < options_.old_files && access(name(age).c_str(), F_OK) == 0)
    ++age;
  for (; age > 0; --age) {
    if (std::rename(name(age - 1).c_str(), name(age).c_str()) != 0)
      return false;
  }
  return true;
}

absl::Status AuditFile::LastError() const {
  return CannotAudit(options_.path, std::generic_category().message(errno));
}

}  // namespace isosign::server
