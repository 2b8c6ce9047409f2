// What Prometheus scrapes. No label's value comes from a caller.

#ifndef ISOSIGN_SERVER_METRICS_METRICS_H_
#define ISOSIGN_SERVER_METRICS_METRICS_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "core/batch/engine.h"
#include "core/schemes/algorithm.h"
#include "server/async/budget.h"
#include "server/async/refusal.h"
#include "server/keystore/keyring.h"

namespace isosign::server {

// All of it is safe from any thread.
class Metrics {
 public:
  Metrics();
  // Takes up to 2 s after Listen.
  ~Metrics();

  // Comes before Listen and Text. Both arguments must outlive them.
  void Observe(const batch::Engine& engine, const char* batching,
               const Budget& request_memory);
  // Serves GET /metrics on HOST:PORT, and gives the port.
  absl::StatusOr<int> Listen(const std::string& address);
  std::string Text() const;

  // Makes a series start at 0, so that rate() sees its first call.
  void ExpectCall(const char* method, const Algorithm& algorithm);
  // `algorithm` is null if the call ended before one was known.
  void RecordCall(const char* method, const Algorithm* algorithm,
                  absl::StatusCode code,
                  std::optional<batch::Seconds> duration);
  void RecordItem(const char* method, const Algorithm* algorithm,
                  absl::StatusCode code);
  void RecordBatch(const batch::BatchReport& batch);
  void RecordRefusal(RefusalReason reason);
  void RecordKeyLoad(LoadKind kind);
  void RecordChange(Change change, size_t count = 1);
  void RecordStoreUp(bool up);
  void RecordBackup();
  void RecordPolicyLoad(bool ok);
  void RecordAuditLines(size_t lines, bool ok);
  // The expiry of our certificate, or a failed load.
  void RecordTlsLoad(const absl::StatusOr<absl::Time>& expiry);
  void RecordTlsRejection(const char* kind);

 private:
  struct State;
  std::shared_ptr<State> state_;
  struct Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_METRICS_METRICS_H_
