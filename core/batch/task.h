// Defines Task, a coroutine that awaits steps. Every operation of a scheme is a
// task, and a task that has been submitted to the engine is a *job*.
//
//   Task<Bytes> Sign(Statement statement) const {
//     SecretVector<Round> rounds = ...;
//     const bool ok = co_await commit_.On(rounds);  // No thread waits here.
//     ...
//     co_return signature;                          // Or an absl::Status.
//   }
//
// A task can await rounds (see step.h), another task, a Status or a StatusOr.
// An error at any depth ends the whole job with that error, and so does a
// cancellation: the engine then destroys the suspended coroutines, whose
// destructors wipe their secrets.
//
// A task starts only when it is awaited or submitted. Take its parameters by
// value, unless the caller is a task that keeps them alive while it waits. Note
// that g++ 12 destroys an aggregate or lambda twice when it is a temporary
// inside a co_await expression, so store those in a named variable first.

#ifndef ISOSIGN_CORE_BATCH_TASK_H_
#define ISOSIGN_CORE_BATCH_TASK_H_

#include <coroutine>
#include <cstddef>
#include <exception>
#include <new>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/secret.h"

namespace isosign::batch {

class AnyStep;

// A list of rounds, and the step to run on them.
struct Stage {
  const AnyStep* step;
  std::vector<void*> rounds;
};

// An awaitable list of stages, which may run concurrently. Awaiting it gives
// true when every round has passed. It gives false if a round fails, and the
// rounds that are still queued are then dropped.
struct [[nodiscard]] Stages {
  std::vector<Stage> list;
};

// Joins two lists, so that one co_await waits for both.
inline Stages operator+(Stages left, Stages right) {
  for (Stage& stage : right.list) left.list.push_back(std::move(stage));
  return left;
}

// An awaitable like Stages, except that a failed round is an error that ends
// the job.
struct [[nodiscard]] SureStages {
  Stages stages;
};

// The state through which a job's coroutines and the engine communicate when
// the job suspends and resumes.
struct Suspension {
  // The coroutine to resume next. It is null when the job is over.
  std::coroutine_handle<> resume;
  // The rounds that the job is waiting for.
  Stages awaited;
  // Whether they were awaited as SureStages.
  bool failure_is_error = false;
  // Whether one of them failed. The engine sets this before it resumes the job.
  bool round_failed = false;
  // The error that ended the job, or OK.
  absl::Status error;
};

template <class T>
class Task;

namespace internal {

// The part of a task's promise that does not depend on its result type. It has
// an await_transform for each thing that a task can await.
class PromiseBase {
 public:
  // Wipe a coroutine's frame when it is freed, since its locals may be secret.
  static void* operator new(size_t size) { return ::operator new(size); }
  static void operator delete(void* frame, size_t size) {
    Wipe(frame, size);
    ::operator delete(frame);
  }

  std::suspend_always initial_suspend() noexcept { return {}; }
  void unhandled_exception() noexcept { std::terminate(); }

  // A task that succeeds resumes its caller. One that fails returns to the
  // engine with nothing to resume, which ends the job.
  struct FinalAwaiter : std::suspend_always {
    std::coroutine_handle<> next;
    std::coroutine_handle<> await_suspend(std::coroutine_handle<>) noexcept {
      return next;
    }
  };
  FinalAwaiter final_suspend() noexcept {
    return {{}, job_->error.ok() ? caller_ : std::noop_coroutine()};
  }

  struct StagesAwaiter : std::suspend_always {
    Suspension* job;
    void await_suspend(std::coroutine_handle<> self) { job->resume = self; }
    [[nodiscard]] bool await_resume() const { return !job->round_failed; }
  };
  StagesAwaiter await_transform(Stages stages) {
    job_->awaited = std::move(stages);
    job_->failure_is_error = false;
    return {{}, job_};
  }

  struct SureAwaiter : StagesAwaiter {
    void await_resume() const {}
  };
  SureAwaiter await_transform(SureStages sure) {
    const SureAwaiter awaiter{await_transform(std::move(sure.stages))};
    job_->failure_is_error = true;
    return awaiter;
  }

  // Awaiting an error suspends the task with nothing to resume, which ends the
  // job.
  struct StatusAwaiter : std::suspend_always {
    bool ok;
    bool await_ready() const { return ok; }
  };
  StatusAwaiter await_transform(const absl::Status& status) {
    job_->error = status;
    return {{}, status.ok()};
  }

  template <class T>
  class ValueAwaiter : public std::suspend_always {
   public:
    explicit ValueAwaiter(absl::StatusOr<T> value) : value_(std::move(value)) {}
    bool await_ready() const { return value_.ok(); }
    T await_resume() { return *std::move(value_); }

   private:
    absl::StatusOr<T> value_;
  };
  template <class T>
  ValueAwaiter<T> await_transform(absl::StatusOr<T> value) {
    job_->error = value.status();
    return ValueAwaiter<T>(std::move(value));
  }

  template <class T>
  class TaskAwaiter : public std::suspend_always {
   public:
    TaskAwaiter(Task<T> task, Suspension* job)
        : task_(std::move(task)), job_(job) {}
    std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) {
      return task_.Attach(job_, caller);
    }
    T await_resume() { return task_.TakeResult(); }

   private:
    Task<T> task_;
    Suspension* job_;
  };
  template <class T>
  TaskAwaiter<T> await_transform(Task<T> task) {
    return TaskAwaiter<T>(std::move(task), job_);
  }

 protected:
  Suspension* job_ = nullptr;
  std::coroutine_handle<> caller_;
};

}  // namespace internal

// A coroutine that produces a T. Destroying the Task destroys the coroutine.
template <class T>
class [[nodiscard]] Task {
 public:
  class promise_type : public internal::PromiseBase {
   public:
    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    void return_value(absl::StatusOr<T> result) {
      job_->error = result.status();
      if (result.ok()) result_.emplace(*std::move(result));
    }

   private:
    friend Task;
    std::optional<T> result_;
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Task() {
    if (handle_) handle_.destroy();
  }

  // Makes this task part of `job`, and returns the handle that starts it.
  // `caller` is resumed when the task succeeds. This and TakeResult are only
  // for executors, the engine and awaiters.
  std::coroutine_handle<> Attach(Suspension* job,
                                 std::coroutine_handle<> caller) {
    handle_.promise().job_ = job;
    handle_.promise().caller_ = caller;
    return handle_;
  }
  // Moves the result out of a task that has succeeded.
  T TakeResult() { return *std::move(handle_.promise().result_); }

 private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_BATCH_TASK_H_
