// The rounds that wait for one step, and the order in which they are served.
//
// First-in-first-out would never mix two long requests in a batch, and would
// let one caller hold everyone up. Serving every request at once would make all
// of them finish last. So a batch is dealt, a round at a time, from a window:
// the first few callers in line, and the oldest few requests of each. A caller
// goes to the back of the line when one of its requests has been dealt out.
//
// A request is as old as its job. So a job that has begun goes ahead of its
// caller's newer ones, and under overload the waiting is done by jobs that have
// cost nothing yet.

#ifndef ISOSIGN_CORE_ENGINE_ROUND_QUEUE_H_
#define ISOSIGN_CORE_ENGINE_ROUND_QUEUE_H_

#include <cstddef>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "core/engine/job.h"

namespace isosign::batch {

// What a worker takes from a queue.
struct TakenRounds {
  // rounds[i] belongs to owners[i].
  std::vector<void*> rounds;
  std::vector<std::shared_ptr<Job>> owners;
  std::vector<Seconds> first_waits;
};

// Rounds that left a queue without running.
struct Dropped {
  std::shared_ptr<Job> job;
  size_t rounds;
};

// Guarded by the engine's mutex.
class RoundQueue {
 public:
  static constexpr size_t kWindowCallers = 8;
  static constexpr size_t kWindowRequests = 2;  // For each caller.

  void Add(std::shared_ptr<Job> job, std::vector<void*> rounds,
           Clock::time_point now);

  // Deals up to `limit` rounds, from one request only unless `mix`. The rounds
  // of the jobs that it finds abandoned, or too late to start, go to `dropped`.
  TakenRounds Take(size_t limit, bool mix, Clock::time_point now,
                   std::vector<Dropped>& dropped);

  // Removes the job's rounds, and returns how many there were.
  size_t Remove(const Job& job);

  size_t size() const { return size_; }
  // When the request that has waited longest arrived. The queue is not empty.
  Clock::time_point oldest() const;
  // Until when all these rounds can wait for scalar work to bring more. Only a
  // job with scalar work of its own waits: for `patience`, and for no more than
  // a small share of the time that it has left.
  Clock::time_point HoldLimit(Seconds patience) const;

 private:
  struct Request {
    size_t left() const { return rounds.size() - taken; }

    std::shared_ptr<Job> job;
    std::vector<void*> rounds;
    size_t taken;
    Clock::time_point arrived;
  };
  struct Caller {
    std::string name;
    std::deque<Request> requests;
    size_t turn = 0;
  };

  std::deque<Caller>::iterator Find(const std::string& name);

  std::deque<Caller> line_;
  size_t turn_ = 0;
  size_t size_ = 0;
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_ENGINE_ROUND_QUEUE_H_
