// Defines Async, the coroutine type in which the server handles a call without
// blocking a thread.
//
//   Async<Done> Example(Scope& scope, CachedStore& store, std::string name) {
//     ISOSIGN_CO_RETURN_IF_ERROR(CheckKeyName(name));       // Same thread.
//     const KeyPtr key = co_await store.Find(scope, name);  // May change it.
//     co_return Done();  // Or an absl::Status that is an error.
//   }
//
// Only another Async can be awaited, so every co_await marks a possible change
// of thread. The coroutine continues on whichever thread finished the awaited
// operation. That may be one of gRPC's, so it must do nothing slow itself. If
// the awaited operation fails, the coroutine is destroyed and the error becomes
// its result; Catch in combine.h prevents that.
//
// Slow arithmetic belongs in a batch::Task, the engine's coroutine type, which
// Scope::Run turns into an Async.
//
// g++ 12 destroys an aggregate or lambda temporary inside a co_await expression
// twice. Give such an object a name before the co_await.

#ifndef ISOSIGN_SERVER_ASYNC_ASYNC_H_
#define ISOSIGN_SERVER_ASYNC_ASYNC_H_

#include <atomic>
#include <coroutine>
#include <exception>
#include <memory>
#include <optional>
#include <utility>

#include "absl/functional/any_invocable.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/async/status_macros.h"

namespace isosign::server {

// The result type of an operation that returns nothing.
struct Done {};

// Converts a Status, which may be OK, to the result of an Async<Done>.
inline absl::StatusOr<Done> DoneOr(const absl::Status& status) {
  if (status.ok()) return Done();
  return status;
}

// Receives the result of an operation.
template <class T>
using Callback = absl::AnyInvocable<void(absl::StatusOr<T>)>;

// An operation that will produce a T or an error. It is either a coroutine or a
// wrapper around a function that takes a callback. It does nothing until it is
// awaited or started.
template <class T>
class [[nodiscard]] Async {
 public:
  class promise_type;

  // Wraps `start`, which must arrange for its callback to be called exactly
  // once, on any thread.
  explicit Async(absl::AnyInvocable<void(Callback<T>)> start)
      : start_(std::move(start)) {}

  // Starts the operation. `done` may be called before this returns.
  void Start(Callback<T> done) && {
    auto start = std::move(start_);
    start(std::move(done));
  }

 private:
  absl::AnyInvocable<void(Callback<T>)> start_;
};

namespace internal {

template <class T>
class Awaiter : public std::suspend_always {
 public:
  explicit Awaiter(Async<T> operation) : operation_(std::move(operation)) {}

  // Starts the operation. The coroutine continues only when Start has returned
  // and the result has arrived, on the thread that got there second. So an
  // operation may use the call while it starts, and operations that end at once
  // do not grow the stack.
  template <class Promise>
  bool await_suspend(std::coroutine_handle<Promise> self) {
    std::move(operation_).Start([this, self](absl::StatusOr<T> result) {
      result_ = std::move(result);
      if (other_arrived_.exchange(true) && Proceed(self)) self.resume();
    });
    return !(other_arrived_.exchange(true) && Proceed(self));
  }

  T await_resume() { return *std::move(result_); }

 private:
  template <class Promise>
  bool Proceed(std::coroutine_handle<Promise> self) {
    if (result_.ok()) return true;
    self.promise().End(result_.status());
    return false;
  }

  Async<T> operation_;
  absl::StatusOr<T> result_;
  std::atomic<bool> other_arrived_ = false;
};

}  // namespace internal

// Returns an operation that has already ended.
template <class T>
Async<T> Ready(absl::StatusOr<T> result) {
  return Async<T>([result = std::move(result)](Callback<T> done) mutable {
    done(std::move(result));
  });
}

template <class T>
class Async<T>::promise_type {
 public:
  Async get_return_object() {
    return Async([self = Unstarted(this)](Callback<T> done) mutable {
      self->done_ = std::move(done);
      Handle::from_promise(*self.release()).resume();
    });
  }
  std::suspend_always initial_suspend() noexcept { return {}; }
  void unhandled_exception() noexcept { std::terminate(); }
  void return_value(absl::StatusOr<T> result) { result_ = std::move(result); }

  struct FinalAwaiter : std::suspend_always {
    void await_suspend(std::coroutine_handle<promise_type> self) noexcept {
      self.promise().End(std::move(self.promise().result_));
    }
  };
  FinalAwaiter final_suspend() noexcept { return {}; }

  template <class U>
  internal::Awaiter<U> await_transform(Async<U> operation) {
    return internal::Awaiter<U>(std::move(operation));
  }

  // Destroys the coroutine, and then reports `result`. In that order, the
  // secrets in its locals are wiped before anyone is told.
  void End(absl::StatusOr<T> result) {
    Callback<T> done = std::move(done_);
    Handle::from_promise(*this).destroy();
    done(std::move(result));
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;
  struct Destroy {
    void operator()(promise_type* self) const {
      Handle::from_promise(*self).destroy();
    }
  };
  using Unstarted = std::unique_ptr<promise_type, Destroy>;

  Callback<T> done_;
  absl::StatusOr<T> result_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_ASYNC_ASYNC_H_
