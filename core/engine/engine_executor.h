// Declares an executor that submits its tasks to an engine and waits for them.

#ifndef ISOSIGN_CORE_ENGINE_ENGINE_EXECUTOR_H_
#define ISOSIGN_CORE_ENGINE_ENGINE_EXECUTOR_H_

#include <vector>

#include "core/batch/executor.h"
#include "core/engine/engine.h"

namespace isosign::batch {

// Runs each task as a job with no deadline and no stated cost. Do not call it
// from the engine's own threads, which would wait for themselves.
class EngineExecutor final : public Executor {
 public:
  // `engine` must outlive the executor.
  explicit EngineExecutor(Engine& engine) : engine_(engine) {}

 private:
  std::vector<absl::Status> Execute(
      std::vector<Task<bool>> tasks,
      const ProgressCallback& on_progress) const override;

  Engine& engine_;
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_ENGINE_ENGINE_EXECUTOR_H_
