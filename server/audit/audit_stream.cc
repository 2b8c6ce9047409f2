#include "server/audit/audit_stream.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <climits>
#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>

#include "common/descriptor.h"
#include "common/open_stream.h"
#include "core/base/status_macros.h"
#include "server/audit/audit_file.h"

namespace isosign::server {
namespace {

constexpr int kMaxWaitMilliseconds = 2000;
constexpr std::chrono::seconds kTimeForReader{10};

std::optional<int> DescriptorOf(const std::string& path) {
  return path == "-" ? STDOUT_FILENO : DescriptorNamedBy(path);
}

absl::Status LastError(const std::string& path) {
  return CannotAudit(path, errno == ENXIO || errno == EPIPE
                               ? "nothing reads it"
                               : std::generic_category().message(errno));
}

class AuditStream final : public AuditSink {
 public:
  AuditStream(std::string path, Descriptor stream)
      : path_(std::move(path)), stream_(std::move(stream)) {}

  absl::Status Append(const std::string& lines, bool sync) override {
    // A write of up to PIPE_BUF bytes to a pipe that has room neither blocks
    // nor mixes with another writer's, such as the server's log.
    for (std::string_view rest = lines; !rest.empty();) {
      std::string_view piece = rest.substr(0, PIPE_BUF);
      if (const size_t end = piece.rfind('\n'); end != std::string_view::npos) {
        piece = piece.substr(0, end + 1);
      }
      ISOSIGN_RETURN_IF_ERROR(AwaitRoom());
      const ssize_t size =
          TEMP_FAILURE_RETRY(write(*stream_, piece.data(), piece.size()));
      if (size < 0 && errno == EAGAIN) continue;
      if (size < 0) return LastError(path_);
      rest.remove_prefix(size);
    }
    // Only a stream that leads to a file can be synced.
    const bool synced = !sync || fdatasync(*stream_) == 0 || errno == EINVAL;
    return synced ? absl::OkStatus() : LastError(path_);
  }

  absl::Status Probe() override {
    return HasRoomForLine(*stream_) ? AwaitRoom() : LastError(path_);
  }

 private:
  // A reader that has stalled is waited for once, and then fails calls at once.
  absl::Status AwaitRoom() {
    pollfd room = {.fd = *stream_, .events = POLLOUT};
    stalled_ = poll(&room, 1, stalled_ ? 0 : kMaxWaitMilliseconds) == 0;
    if (stalled_) return CannotAudit(path_, "its reader has stalled");
    if ((room.revents & (POLLERR | POLLHUP)) != 0) {
      return CannotAudit(path_, "nothing reads it");
    }
    return absl::OkStatus();
  }

  const std::string path_;
  const Descriptor stream_;
  bool stalled_ = false;
};

}  // namespace

bool IsStream(const std::string& path) {
  std::error_code error;
  return DescriptorOf(path) || std::filesystem::is_other(path, error);
}

absl::StatusOr<std::unique_ptr<AuditSink>> OpenAuditStream(
    const std::string& path) {
  const std::optional<int> named = DescriptorOf(path);
  if (named && (fcntl(*named, F_GETFL) & O_ACCMODE) == O_RDONLY) {
    return CannotAudit(path, "it is open only for reading");
  }
  const auto deadline = std::chrono::steady_clock::now() + kTimeForReader;
  while (true) {
    Descriptor stream(named ? fcntl(*named, F_DUPFD_CLOEXEC, 0)
                            : open(path.c_str(), O_WRONLY | O_NONBLOCK |
                                                     O_NOCTTY | O_CLOEXEC));
    if (stream) return std::make_unique<AuditStream>(path, std::move(stream));
    if (errno != ENXIO || std::chrono::steady_clock::now() > deadline) {
      return LastError(path);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

}  // namespace isosign::server
