#include "core/engine/engine_executor.h"

#include <future>
#include <utility>

namespace isosign::batch {

std::vector<absl::Status> EngineExecutor::Execute(
    std::vector<Task<bool>> tasks, const ProgressCallback& on_progress) const {
  std::vector<std::future<absl::Status>> futures;
  futures.reserve(tasks.size());
  for (Task<bool>& task : tasks) {
    std::promise<absl::Status> promise;
    futures.push_back(promise.get_future());
    engine_.Submit(std::move(task), {.on_progress = on_progress},
                   [promise = std::move(promise)](
                       const absl::StatusOr<bool>& result) mutable {
                     promise.set_value(result.status());
                   });
  }
  std::vector<absl::Status> statuses;
  statuses.reserve(futures.size());
  for (auto& future : futures) statuses.push_back(future.get());
  return statuses;
}

}  // namespace isosign::batch
