// The steps of a call, written as a coroutine so that no thread waits for them.
//
//   Async<Done> Sign(Call& call, ...) {
//     const auto key = co_await call.FindKey(name);  // The store, or a cache.
//     const Bytes signature = co_await call.Run(task, work);  // The engine.
//     co_return Done();                              // Or an absl::Status.
//   }
//
// A batch::Task is the work that the engine does for a call; an Async is the
// call around it. It goes on in whichever thread ended its last step, gRPC's
// included, so it must itself do nothing slow. An awaited error, from an Async
// or a Status or a StatusOr, destroys the coroutine and becomes its result.
//
// As in batch/task.h, name an aggregate or lambda before a co_await takes it.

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

namespace isosign::server {

// The value of a step that has none.
struct Done {};

inline absl::StatusOr<Done> DoneOr(const absl::Status& status) {
  if (status.ok()) return Done();
  return status;
}

template <class T>
using Callback = absl::AnyInvocable<void(absl::StatusOr<T>)>;

template <class T>
class [[nodiscard]] Async {
 public:
  class promise_type;

  // `start` must see that its callback is called once, on any thread.
  explicit Async(absl::AnyInvocable<void(Callback<T>)> start)
      : start_(std::move(start)) {}

  // Nothing happens before this. `done` may be called inside it.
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
  explicit Awaiter(Async<T> step) : step_(std::move(step)) {}

  // The coroutine goes on only when Start has returned and the result has come,
  // in the thread that was second. So a step may use the call while it starts,
  // and steps that end at once do not pile up on the stack.
  template <class Promise>
  bool await_suspend(std::coroutine_handle<Promise> self) {
    std::move(step_).Start([this, self](absl::StatusOr<T> result) {
      result_ = std::move(result);
      if (other_came_.exchange(true) && Proceed(self)) self.resume();
    });
    return !(other_came_.exchange(true) && Proceed(self));
  }

  T await_resume() { return *std::move(result_); }

 private:
  template <class Promise>
  bool Proceed(std::coroutine_handle<Promise> self) {
    if (result_.ok()) return true;
    self.promise().End(result_.status());
    return false;
  }

  Async<T> step_;
  absl::StatusOr<T> result_;
  std::atomic<bool> other_came_ = false;
};

}  // namespace internal

// A step that has already ended.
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
  internal::Awaiter<U> await_transform(Async<U> step) {
    return internal::Awaiter<U>(std::move(step));
  }
  template <class U>
  internal::Awaiter<U> await_transform(absl::StatusOr<U> result) {
    return await_transform(Ready(std::move(result)));
  }
  internal::Awaiter<Done> await_transform(const absl::Status& status) {
    return await_transform(DoneOr(status));
  }

  // The locals go first, so their secrets are wiped before anyone is told.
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
