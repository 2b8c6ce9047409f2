// Measures the CPU time of jobs on the engine, and of an X25519 derivation to
// compare them with.

#ifndef ISOSIGN_CLIENT_CLI_STOPWATCH_H_
#define ISOSIGN_CLIENT_CLI_STOPWATCH_H_

#include <algorithm>
#include <cstddef>
#include <future>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/status_macros.h"
#include "core/engine/engine.h"

namespace isosign::cli {

// Returns the CPU time that all the process's threads have used.
double CpuSeconds();

// Returns the CPU seconds of one X25519 derivation, as `openssl speed` runs it.
double TimeX25519();

// Decides how many jobs run at once, and how often.
class Repeats {
 public:
  // Returns the number of jobs for the next repeat, or 0 when there have been
  // enough repeats.
  size_t NextCount() const;
  void Record(size_t count, double seconds);
  // Returns the lowest CPU seconds for one job in any repeat.
  double best() const { return best_; }

 private:
  int done_ = 0;
  double spent_ = 0;
  double best_ = 0;
};

template <class T>
struct Timed {
  // The CPU time of one job.
  double seconds;
  // The result of every job. There is at least one.
  std::vector<T> results;
};

// Times the tasks make(0), make(1) and so on, many at once.
template <class T, class Make>
absl::StatusOr<Timed<T>> TimeJobs(batch::Engine& engine, Make make) {
  Repeats repeats;
  std::vector<T> results;
  while (const size_t count = repeats.NextCount()) {
    std::vector<batch::Task<T>> tasks;
    std::vector<std::future<absl::StatusOr<T>>> futures;
    tasks.reserve(count);
    futures.reserve(count);
    for (size_t i = 0; i < count; ++i) {
      tasks.push_back(make(results.size() + i));
    }

    const double start = CpuSeconds();
    for (batch::Task<T>& task : tasks) {
      std::promise<absl::StatusOr<T>> promise;
      futures.push_back(promise.get_future());
      engine.Submit(
          std::move(task), {},
          [promise = std::move(promise)](absl::StatusOr<T> result) mutable {
            promise.set_value(std::move(result));
          });
    }
    // Wait for the last job first, so that this thread is seldom woken.
    std::for_each(futures.rbegin(), futures.rend(),
                  [](const auto& future) { future.wait(); });
    repeats.Record(count, CpuSeconds() - start);

    for (auto& future : futures) {
      ISOSIGN_ASSIGN_OR_RETURN(T result, future.get());
      results.push_back(std::move(result));
    }
  }
  return Timed<T>{repeats.best(), std::move(results)};
}

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_STOPWATCH_H_
