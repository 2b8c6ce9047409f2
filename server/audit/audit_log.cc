#include "server/audit/audit_log.h"

#include <future>
#include <utility>
#include <vector>

#include "server/json_line.h"

namespace isosign::server {
namespace {

// Only a disk that has stopped answering leaves so many waiting.
constexpr size_t kMaxWaitingLines = 16384;
// Far below the least size of a file, which a write must not pass.
constexpr size_t kWriteSize = 128 << 10;

std::string Format(const AuditEntry& entry, AuditOutcome outcome) {
  std::vector<LogField> fields;
  const auto add = [&](const char* name, const std::string& text) {
    if (!text.empty()) fields.emplace_back(name, text);
  };
  add("caller", entry.caller);
  add("operation", entry.operation);
  add("key", entry.key);
  if (entry.version != 0)
    fields.emplace_back("version", int64_t{entry.version});
  add("public_key", entry.public_key);
  add("digest", entry.digest);
  add("context", entry.context);
  add("verdict", entry.verdict);
  add("outcome", outcome ? absl::StatusCodeToString(*outcome) : "STARTED");
  return JsonLine(entry.time, fields);
}

}  // namespace

AuditLog::AuditLog(AuditFile file, Observer observer)
    : file_(std::move(file)),
      observer_(std::move(observer)),
      thread_([this](const std::stop_token& stop) { Work(stop); }) {}

Async<Done> AuditLog::Write(const AuditEntry& entry, AuditOutcome outcome) {
  return Async<Done>([this, text = Format(entry, outcome),
                      outcome](Callback<Done> done) mutable {
    Queue({std::move(text), /*sync=*/outcome == kStarted, std::move(done)});
  });
}

absl::Status AuditLog::WriteAndWait(const AuditEntry& entry,
                                    AuditOutcome outcome) {
  std::promise<absl::Status> promise;
  std::future<absl::Status> written = promise.get_future();
  Write(entry, outcome)
      .Start([promise = std::move(promise)](
                 const absl::StatusOr<Done>& result) mutable {
        promise.set_value(result.status());
      });
  return written.get();
}

void AuditLog::Queue(Line line) {
  std::unique_lock lock(mutex_);
  if (lines_.size() < kMaxWaitingLines) {
    lines_.push_back(std::move(line));
    return queued_.notify_one();
  }
  lock.unlock();
  observer_(1, /*ok=*/false);
  line.done(absl::UnavailableError(
      "cannot write the audit log: its disk does not keep up"));
}

void AuditLog::Work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (queued_.wait(lock, stop, [this] { return !lines_.empty(); })) {
    std::string text;
    bool sync = false;
    std::vector<Callback<Done>> waiting;
    for (; !lines_.empty() && text.size() < kWriteSize; lines_.pop_front()) {
      text += lines_.front().text;
      sync |= lines_.front().sync;
      waiting.push_back(std::move(lines_.front().done));
    }
    lock.unlock();
    const absl::Status status = file_.Append(text, sync);
    observer_(waiting.size(), status.ok());
    for (Callback<Done>& done : waiting) done(DoneOr(status));
    waiting.clear();
    lock.lock();
  }
}

}  // namespace isosign::server
