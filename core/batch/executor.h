// An Executor runs tasks to completion. It is for code that waits for the
// results and does not care which thread does the work.
//
// InlineExecutor works on the calling thread. EngineExecutor, in core/engine,
// hands the tasks to an engine's workers.

#ifndef ISOSIGN_CORE_BATCH_EXECUTOR_H_
#define ISOSIGN_CORE_BATCH_EXECUTOR_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/batch/task.h"

namespace isosign::batch {

// The interface for running tasks synchronously. Any number of threads may
// share an executor.
class Executor {
 public:
  // A callback that is called after each batch with (done, total), which count
  // the rounds that one task is waiting for. It must return quickly, and must
  // not call the executor.
  using ProgressCallback = std::function<void(size_t, size_t)>;

  virtual ~Executor() = default;

  // Runs the tasks concurrently, so that their rounds share batches. Returns
  // their results in the same order. An error in one does not affect the rest.
  template <class T>
  std::vector<absl::StatusOr<T>> RunAll(
      std::vector<Task<T>> tasks,
      const ProgressCallback& on_progress = nullptr) const {
    std::vector<std::optional<T>> values(tasks.size());
    std::vector<Task<bool>> untyped;
    untyped.reserve(tasks.size());
    for (size_t i = 0; i < tasks.size(); ++i) {
      untyped.push_back(StoreResult(std::move(tasks[i]), values[i]));
    }
    const std::vector<absl::Status> statuses =
        Execute(std::move(untyped), on_progress);
    std::vector<absl::StatusOr<T>> results;
    results.reserve(values.size());
    for (size_t i = 0; i < values.size(); ++i) {
      if (statuses[i].ok()) {
        results.emplace_back(*std::move(values[i]));
      } else {
        results.emplace_back(statuses[i]);
      }
    }
    return results;
  }

  // Runs one task, and returns its result.
  template <class T>
  absl::StatusOr<T> Run(Task<T> task,
                        const ProgressCallback& on_progress = nullptr) const {
    std::vector<Task<T>> tasks;
    tasks.push_back(std::move(task));
    return std::move(RunAll(std::move(tasks), on_progress).front());
  }

 private:
  // Runs the tasks, destroys them, and returns the status of each. Their bool
  // results are unused.
  virtual std::vector<absl::Status> Execute(
      std::vector<Task<bool>> tasks,
      const ProgressCallback& on_progress) const = 0;

  // Wraps `task` in one that stores its result in `out`. This gives every task
  // the same type, so that Execute can be virtual.
  template <class T>
  static Task<bool> StoreResult(Task<T> task, std::optional<T>& out) {
    out.emplace(co_await std::move(task));
    co_return true;
  }
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_BATCH_EXECUTOR_H_
