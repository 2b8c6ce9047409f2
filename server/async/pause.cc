#include "server/async/pause.h"

#include <grpcpp/alarm.h>

#include <memory>
#include <utility>

namespace isosign::server {

Async<Done> Pause(std::chrono::milliseconds time) {
  grpc::Alarm alarm;
  Async<Done> ring([&](Callback<Done> done) {
    // gRPC copies its callback.
    auto shared = std::make_shared<Callback<Done>>(std::move(done));
    alarm.Set(gpr_time_from_millis(time.count(), GPR_TIMESPAN),
              [shared](bool /*rang*/) { (*shared)(Done()); });
  });
  co_return co_await std::move(ring);
}

}  // namespace isosign::server
