// Who did what, with which key, and how it ended. docs/guides/access.md has the
// format.

#ifndef ISOSIGN_SERVER_AUDIT_AUDIT_LOG_H_
#define ISOSIGN_SERVER_AUDIT_AUDIT_LOG_H_

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "common/mutex.h"
#include "server/async/async.h"
#include "server/audit/audit_sink.h"
#include "server/audit/denied_lines.h"

namespace isosign::server {

// What is empty or 0 is left out of the line.
struct AuditEntry {
  absl::Time time;
  std::string caller;
  std::string operation;
  std::string key;
  uint32_t version = 0;
  std::string public_key;
  std::string digest;
  std::string context;
  std::string verdict;
  // False while the policy has allowed the call nothing. It is not in the line.
  bool authorized = true;
};

inline constexpr char kServerItself[] = "isosignd";

// The code that an operation ended with; or none, for a change about to begin.
using AuditOutcome = std::optional<absl::StatusCode>;
inline constexpr AuditOutcome kStarted;

// One thread writes, and the lines that come meanwhile share its next write.
// Destroying it writes those that are queued.
class AuditLog {
 public:
  struct Observer {
    // Told how many lines were written, or could not be.
    std::function<void(size_t lines, bool ok)> on_lines;
    // Told how many of them went to the side file of denied_lines.h.
    std::function<void(size_t lines)> on_diverted;
  };

  // Fails unless a line could be written now.
  static absl::StatusOr<std::unique_ptr<AuditLog>> Open(
      const AuditOptions& options, Observer observer);

  // UNAVAILABLE while lines cannot be written. An idle log is probed each
  // second.
  absl::Status status() const;

  // These end when the line is in the file, and for kStarted on the disk; or
  // with UNAVAILABLE.
  Async<Done> Write(const AuditEntry& entry, AuditOutcome outcome);
  absl::Status WriteAndWait(const AuditEntry& entry, AuditOutcome outcome);

 private:
  using Clock = std::chrono::steady_clock;

  struct Line {
    std::string text;
    bool sync;
    std::optional<std::string> unauthorized_caller;
    Callback<Done> done;
  };

  AuditLog(std::string path, Observer observer)
      : path_(std::move(path)), observer_(std::move(observer)) {}

  void Queue(Line line);
  void Work(const std::stop_token& stop);
  // Writes `lines` at once, tells their callers, and gives the outcome.
  absl::Status WriteTo(AuditSink& sink, std::vector<Line> lines);
  absl::Status Probe(bool was_blocked);
  absl::Status CheckNotHung() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const std::string path_;
  const Observer observer_;
  // Only the thread uses these two. A stream has no denied_lines_.
  std::unique_ptr<AuditSink> sink_;
  std::optional<DeniedLines> denied_lines_;

  mutable Mutex mutex_;
  std::condition_variable_any queued_;
  std::deque<Line> lines_ ABSL_GUARDED_BY(mutex_);
  absl::Status status_ ABSL_GUARDED_BY(mutex_);
  std::optional<Clock::time_point> busy_since_ ABSL_GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_AUDIT_AUDIT_LOG_H_
