// Steps made of other steps.

#ifndef ISOSIGN_SERVER_ASYNC_COMBINE_H_
#define ISOSIGN_SERVER_ASYNC_COMBINE_H_

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "common/mutex.h"
#include "server/async/async.h"

namespace isosign::server {

// Wraps a result so that awaiting it does not end the coroutine on an error.
template <class T = Done>
struct Caught {
  absl::Status status;
  T value;  // Only if the status is OK.
};

template <class T>
Async<Caught<T>> Catch(Async<T> step) {
  return Async<Caught<T>>(
      [step = std::move(step)](Callback<Caught<T>> done) mutable {
        std::move(step).Start([done = std::move(done)](
                                  absl::StatusOr<T> result) mutable {
          absl::Status status = result.status();
          done(Caught<T>{std::move(status), std::move(result).value_or(T())});
        });
      });
}

// Starts all of `steps`, and ends when all have, with the first error.
inline Async<Done> All(std::vector<Async<Done>> steps) {
  struct Tally {
    Tally(size_t count, Callback<Done> on_end)
        : left(count), done(std::move(on_end)) {}

    Mutex mutex;
    size_t left ABSL_GUARDED_BY(mutex);
    absl::Status status ABSL_GUARDED_BY(mutex);
    Callback<Done> done;
  };
  return Async<Done>([steps = std::move(steps)](Callback<Done> done) mutable {
    if (steps.empty()) return done(Done());
    const auto tally = std::make_shared<Tally>(steps.size(), std::move(done));
    for (Async<Done>& step : steps) {
      std::move(step).Start([tally](const absl::StatusOr<Done>& result) {
        MutexLock lock(tally->mutex);
        tally->status.Update(result.status());
        if (--tally->left > 0) return;
        const absl::Status first_error = tally->status;
        lock.Unlock();
        tally->done(DoneOr(first_error));
      });
    }
  });
}

// Runs `step(i)` for each i below `count`, up to `at_once` of them at a time.
// After an error it starts no more, and ends with that error.
template <class Step>
Async<Done> ForEach(size_t count, size_t at_once, Step step) {
  std::atomic<size_t> next = 0;
  // NOLINTNEXTLINE(*-capturing-lambda-coroutines): it outlives its coroutines.
  const auto take_steps = [&]() -> Async<Done> {
    for (size_t i = next++; i < count; i = next++) {
      const Caught ended = co_await Catch(step(i));
      if (ended.status.ok()) continue;
      next = count;
      co_return ended.status;
    }
    co_return Done();
  };
  std::vector<Async<Done>> takers;
  while (takers.size() < std::min(count, at_once))
    takers.push_back(take_steps());
  co_return co_await All(std::move(takers));
}

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_ASYNC_COMBINE_H_
