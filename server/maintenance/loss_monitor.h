// Looks every two seconds for what the server would otherwise miss only at its
// next start, when it is too late: its master key and the rows of its store. It
// reports on the audit log too.

#ifndef ISOSIGN_SERVER_MAINTENANCE_LOSS_MONITOR_H_
#define ISOSIGN_SERVER_MAINTENANCE_LOSS_MONITOR_H_

#include <array>
#include <thread>

#include "server/audit/audit_log.h"
#include "server/keystore/caching/cached_store.h"
#include "server/metrics/metrics.h"

namespace isosign::server {

class LossMonitor {
 public:
  // `audit` may be null. All four must outlive the monitor.
  LossMonitor(SealedStore& sealed, CachedStore& cached, const AuditLog* audit,
              Metrics& metrics);

 private:
  void CheckFiles();
  void CheckStore();
  // Sets the metric, and logs each change.
  void Report(Asset asset, const absl::Status& status);

  SealedStore& sealed_;
  CachedStore& cached_;
  const AuditLog* const audit_;
  Metrics& metrics_;
  // By asset. Each is used by one thread.
  std::array<absl::Status, std::size(kAssetLabels)> reported_;
  // A database that does not answer must not hold up the other checks.
  std::jthread files_thread_;
  std::jthread store_thread_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_MAINTENANCE_LOSS_MONITOR_H_
