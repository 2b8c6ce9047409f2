// Defines Scope, through which a call hands work to the engine's threads and
// the storage threads. That work is queued under the caller's name, and is
// cancelled with the call.

#ifndef ISOSIGN_SERVER_ASYNC_SCOPE_H_
#define ISOSIGN_SERVER_ASYNC_SCOPE_H_

#include <memory>
#include <set>
#include <string>
#include <type_traits>
#include <utility>

#include "common/mutex.h"
#include "core/engine/engine.h"
#include "server/async/async.h"
#include "server/async/storage_pool.h"

namespace isosign::server {

// Holds a call's caller, deadline and cancellation. A scope runs one operation
// at a time. A coroutine must await it, which keeps the scope alive while the
// operation starts.
class Scope {
 public:
  Scope(batch::Engine& engine, std::string caller,
        batch::Clock::time_point deadline)
      : engine_(engine), caller_(std::move(caller)), deadline_(deadline) {}
  // Makes a child scope, for work that runs concurrently. It is cancelled with
  // `parent`, and must not outlive it. It may have an earlier deadline.
  explicit Scope(Scope* parent, batch::Clock::time_point deadline =
                                    batch::Clock::time_point::max());
  ~Scope();

  const std::string& caller() const { return caller_; }
  batch::Clock::time_point deadline() const { return deadline_; }

  // Stops the engine's job, and makes every later operation fail. Any thread
  // may call this.
  void Cancel();
  // Returns DEADLINE_EXCEEDED or CANCELLED once the call is over.
  absl::Status CheckAlive() const;

  // Runs `task` on the engine. The awaiting coroutine continues on one of the
  // engine's threads. The two amounts of work are as in batch::JobOptions.
  template <class T>
  Async<T> Run(batch::Task<T> task, batch::Work work,
               batch::Work later_work = {}) {
    return Async<T>([this, task = std::move(task), work,
                     later_work](Callback<T> done) mutable {
      if (absl::Status alive = CheckAlive(); !alive.ok()) {
        return done(std::move(alive));
      }
      SetJob(engine_.Submit(std::move(task),
                            {.caller = caller_,
                             .deadline = deadline_,
                             .work = work,
                             .later_work = later_work},
                            std::move(done)));
    });
  }

  // Runs `function`, which returns a StatusOr, on a thread of `pool`. The
  // awaiting coroutine continues on that thread.
  template <class Function,
            class T = typename std::invoke_result_t<Function>::value_type>
  Async<T> Offload(StoragePool& pool, Function function) {
    return Async<T>([this, &pool,
                     function = std::move(function)](Callback<T> done) mutable {
      pool.Post(caller_, [this, function = std::move(function),
                          done = std::move(done)](absl::Status turn) mutable {
        turn.Update(CheckAlive());
        done(turn.ok() ? function() : absl::StatusOr<T>(turn));
      });
    });
  }

 private:
  void SetJob(std::shared_ptr<batch::Job> job);

  batch::Engine& engine_;
  const std::string caller_;
  const batch::Clock::time_point deadline_;
  Scope* const parent_ = nullptr;

  mutable Mutex mutex_;
  bool cancelled_ ABSL_GUARDED_BY(mutex_) = false;
  std::shared_ptr<batch::Job> job_ ABSL_GUARDED_BY(mutex_);
  std::set<Scope*> children_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_ASYNC_SCOPE_H_
