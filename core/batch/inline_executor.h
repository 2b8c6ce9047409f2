// Declares an executor that does all the work on the calling thread.

#ifndef ISOSIGN_CORE_BATCH_INLINE_EXECUTOR_H_
#define ISOSIGN_CORE_BATCH_INLINE_EXECUTOR_H_

#include <vector>

#include "core/batch/executor.h"
#include "core/field/backend.h"

namespace isosign::batch {

// Advances the tasks of one call in lockstep. Each task runs until it waits for
// rounds, and then the rounds that wait for the same step run together. So the
// tasks of one RunAll share lanes and inversions, and separate calls do not.
class InlineExecutor final : public Executor {
 public:
  // `backend` must outlive the executor.
  explicit InlineExecutor(const Backend& backend) : backend_(backend) {}

 private:
  std::vector<absl::Status> Execute(
      std::vector<Task<bool>> tasks,
      const ProgressCallback& on_progress) const override;

  const Backend& backend_;
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_BATCH_INLINE_EXECUTOR_H_
