// Steps made of other steps.

#ifndef ISOSIGN_SERVER_ASYNC_COMBINE_H_
#define ISOSIGN_SERVER_ASYNC_COMBINE_H_

#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "server/async/async.h"

namespace isosign::server {

// How a step ended, as a value, which a coroutine can await and live.
struct Caught {
  absl::Status status;
};

inline Async<Caught> Catch(Async<Done> step) {
  return Async<Caught>([step = std::move(step)](Callback<Caught> done) mutable {
    std::move(step).Start(
        [done = std::move(done)](const absl::StatusOr<Done>& result) mutable {
          done(Caught{result.status()});
        });
  });
}

// Starts all of `steps`, and ends when all have, with the first error.
inline Async<Done> All(std::vector<Async<Done>> steps) {
  struct Tally {
    std::mutex mutex;
    size_t left = 0;
    absl::Status status;
    Callback<Done> done;
  };
  return Async<Done>([steps = std::move(steps)](Callback<Done> done) mutable {
    if (steps.empty()) return done(Done());
    const auto tally = std::make_shared<Tally>();
    tally->left = steps.size();
    tally->done = std::move(done);
    for (Async<Done>& step : steps) {
      std::move(step).Start([tally](const absl::StatusOr<Done>& result) {
        std::unique_lock lock(tally->mutex);
        tally->status.Update(result.status());
        if (--tally->left > 0) return;
        lock.unlock();
        tally->done(DoneOr(tally->status));
      });
    }
  });
}

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_ASYNC_COMBINE_H_
