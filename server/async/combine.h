// Builds Async operations out of others.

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

// Returns an operation that never fails, and whose result says how `operation`
// ended.
template <class T>
Async<Caught<T>> Catch(Async<T> operation) {
  return Async<Caught<T>>(
      [operation = std::move(operation)](Callback<Caught<T>> done) mutable {
        std::move(operation).Start([done = std::move(done)](
                                       absl::StatusOr<T> result) mutable {
          absl::Status status = result.status();
          done(Caught<T>{std::move(status), std::move(result).value_or(T())});
        });
      });
}

// Starts all of `operations`, and ends when all have, with the first error.
inline Async<Done> All(std::vector<Async<Done>> operations) {
  struct Progress {
    Progress(size_t count, Callback<Done> on_end)
        : left(count), done(std::move(on_end)) {}

    Mutex mutex;
    size_t left ABSL_GUARDED_BY(mutex);
    absl::Status status ABSL_GUARDED_BY(mutex);
    Callback<Done> done;
  };
  return Async<Done>(
      [operations = std::move(operations)](Callback<Done> done) mutable {
        if (operations.empty()) return done(Done());
        const auto progress =
            std::make_shared<Progress>(operations.size(), std::move(done));
        for (Async<Done>& operation : operations) {
          std::move(operation).Start(
              [progress](const absl::StatusOr<Done>& result) {
                MutexLock lock(progress->mutex);
                progress->status.Update(result.status());
                if (--progress->left > 0) return;
                const absl::Status first_error = progress->status;
                lock.Unlock();
                progress->done(DoneOr(first_error));
              });
        }
      });
}

// Runs `operation(i)` for each i below `count`, up to `at_once` of them at a
// time. After an error it starts no more, and ends with that error.
template <class Function>
Async<Done> ForEach(size_t count, size_t at_once, Function operation) {
  std::atomic<size_t> next = 0;
  // NOLINTNEXTLINE(*-capturing-lambda-coroutines): it outlives its coroutines.
  const auto run_next = [&]() -> Async<Done> {
    for (size_t i = next++; i < count; i = next++) {
      const Caught ended = co_await Catch(operation(i));
      if (ended.status.ok()) continue;
      next = count;
      co_return ended.status;
    }
    co_return Done();
  };
  std::vector<Async<Done>> runners;
  while (runners.size() < std::min(count, at_once))
    runners.push_back(run_next());
  co_return co_await All(std::move(runners));
}

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_ASYNC_COMBINE_H_
