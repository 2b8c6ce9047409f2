// Implements gRPC's health protocol. The library's own service is not used,
// because the memory of its calls could not be counted.

#ifndef ISOSIGN_SERVER_RPC_HEALTH_H_
#define ISOSIGN_SERVER_RPC_HEALTH_H_

#include <atomic>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "common/grpc_workarounds/raw_service.h"
#include "common/mutex.h"
#include "grpc/health/v1/health.pb.h"
#include "server/rpc/stream.h"

namespace isosign::server {

// Holds the server's health, and tells watchers of changes. It is thread-safe.
class Health {
 public:
  using Status = grpc::health::v1::HealthCheckResponse::ServingStatus;

  // The server as a whole, and each of `services`, have the same status.
  Health(std::set<std::string> services, bool serving)
      : services_(std::move(services)), serving_(serving) {}

  // Returns the service. This object and `transport` must outlive it.
  std::unique_ptr<RawService> MakeService(const Transport& transport);

  void SetServing(bool serving);

 private:
  class CheckStream;
  class WatchStream;

  Status StatusOf(const std::string& service) const;
  // Ends `wait` at the next change of status, or when the watcher is woken.
  void Park(const WatchStream* watcher, std::shared_ptr<Wait> wait);
  void Wake(const WatchStream* watcher);

  const std::set<std::string> services_;
  std::atomic<bool> serving_;
  Mutex mutex_;

  std::map<const WatchStream*, std::shared_ptr<Wait>> parked_
      ABSL_GUARDED_BY(mutex_);
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_RPC_HEALTH_H_
