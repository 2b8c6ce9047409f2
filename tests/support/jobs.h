// Runs several jobs at once in a test.

#ifndef ISOSIGN_TESTS_SUPPORT_JOBS_H_
#define ISOSIGN_TESTS_SUPPORT_JOBS_H_

#include <future>
#include <memory>
#include <utility>
#include <vector>

#include "core/engine/engine.h"
#include "tests/schemes/key_testing.h"

namespace isosign::testing {

// A job in flight.
template <class T>
class Pending {
 public:
  Pending(batch::Engine& engine, Task<T> task, batch::JobOptions options = {}) {
    auto promise = std::make_shared<std::promise<absl::StatusOr<T>>>();
    future_ = promise->get_future();
    job_ = engine.Submit(std::move(task), std::move(options),
                         [promise](absl::StatusOr<T> result) {
                           promise->set_value(std::move(result));
                         });
  }

  const std::shared_ptr<batch::Job>& job() const { return job_; }
  absl::StatusOr<T> Wait() { return future_.get(); }

 private:
  std::future<absl::StatusOr<T>> future_;
  std::shared_ptr<batch::Job> job_;
};

// Runs the tasks side by side.
template <class T>
std::vector<T> RunAll(batch::Engine& engine, std::vector<Task<T>> tasks) {
  std::vector<Pending<T>> jobs;
  jobs.reserve(tasks.size());
  for (Task<T>& task : tasks) jobs.emplace_back(engine, std::move(task));
  std::vector<T> results;
  results.reserve(jobs.size());
  for (Pending<T>& job : jobs) results.push_back(Must(job.Wait()));
  return results;
}

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_SUPPORT_JOBS_H_
