// Destroys the versions whose time has come.

#ifndef ISOSIGN_SERVER_MAINTENANCE_REAPER_H_
#define ISOSIGN_SERVER_MAINTENANCE_REAPER_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <utility>

#include "server/audit/audit_log.h"
#include "server/keystore/sealing/sealed_store.h"

namespace isosign::server {

// Each replica has one, and whichever comes first destroys a version.
class Reaper {
 public:
  using OnDestroyed = std::function<void(const Key&, uint32_t version)>;

  // `audit` may be null.
  Reaper(SealedStore& store, AuditLog* audit, OnDestroyed on_destroyed);

 private:
  using Clock = std::chrono::steady_clock;

  void Sweep(const std::stop_token& stop);
  absl::Status Destroy(const std::string& name, uint32_t version);

  SealedStore& sealed_;
  AuditLog* const audit_;
  const OnDestroyed on_destroyed_;
  // When to try again those that failed.
  std::map<std::pair<std::string, uint32_t>, Clock::time_point> postponed_;
  std::jthread thread_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_MAINTENANCE_REAPER_H_
