// Who did what, with which key, and how it ended. docs/access.md has the
// format.

#ifndef ISOSIGN_SERVER_AUDIT_AUDIT_LOG_H_
#define ISOSIGN_SERVER_AUDIT_AUDIT_LOG_H_

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "absl/time/time.h"
#include "server/async/async.h"
#include "server/audit/audit_file.h"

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
};

inline constexpr char kServerItself[] = "isosignd";

// The code that an operation ended with; or none, for a change about to begin.
using AuditOutcome = std::optional<absl::StatusCode>;
inline constexpr AuditOutcome kStarted;

// One thread writes, and the lines that come meanwhile share its next write.
// Destroying it writes those that are queued.
class AuditLog {
 public:
  // Told how many lines were written, or could not be.
  using Observer = std::function<void(size_t lines, bool ok)>;

  AuditLog(AuditFile file, Observer observer);

  // These end when the line is in the file, and for kStarted on the disk; or
  // with UNAVAILABLE.
  Async<Done> Write(const AuditEntry& entry, AuditOutcome outcome);
  absl::Status WriteAndWait(const AuditEntry& entry, AuditOutcome outcome);

 private:
  struct Line {
    std::string text;
    bool sync;
    Callback<Done> done;
  };

  void Queue(Line line);
  void Work(const std::stop_token& stop);

  const AuditFile file_;
  const Observer observer_;
  std::mutex mutex_;
  std::condition_variable_any queued_;
  std::deque<Line> lines_;  // Guarded by mutex_.
  std::jthread thread_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_AUDIT_AUDIT_LOG_H_
