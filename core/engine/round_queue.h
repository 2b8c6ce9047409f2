// Defines the queue of the rounds that wait for one step, and the order in
// which they are served. A *request* here is the rounds that one job added in
// one call.
//
// First-in-first-out order would never mix two long requests in a batch, and
// would let one caller delay all others. Serving every request at once would
// make all of them finish late. So a batch is taken one round at a time from a
// window: the first few callers in line, and the oldest few requests of each. A
// caller goes to the back of the line when all the rounds of one of its
// requests have been taken.
//
// A caller's requests are ordered by the age of their jobs. So a job that has
// begun goes ahead of its caller's newer jobs, and under overload the jobs that
// wait are those that have cost nothing yet.

#ifndef ISOSIGN_CORE_ENGINE_ROUND_QUEUE_H_
#define ISOSIGN_CORE_ENGINE_ROUND_QUEUE_H_

#include <cstddef>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "core/engine/job.h"

namespace isosign::batch {

// The rounds that a worker takes from a queue for one batch.
struct TakenRounds {
  // rounds[i] belongs to owners[i].
  std::vector<void*> rounds;
  std::vector<std::shared_ptr<Job>> owners;
  // The time spent in the queue by each request whose first round is among
  // these.
  std::vector<Seconds> first_waits;
};

// A job, and the number of its rounds that left a queue without running.
struct Dropped {
  std::shared_ptr<Job> job;
  size_t rounds;
};

// The rounds that wait for one step. It is guarded by the engine's mutex.
class RoundQueue {
 public:
  // The size of the window: the number of callers, and of requests for each.
  static constexpr size_t kWindowCallers = 8;
  static constexpr size_t kWindowRequests = 2;

  void Add(std::shared_ptr<Job> job, std::vector<void*> rounds,
           Clock::time_point now);

  // Takes up to `limit` rounds, all from one request unless `mix` is set. If it
  // meets a job that is abandoned, or too late to start, it removes that
  // request and records it in `dropped`.
  TakenRounds Take(size_t limit, bool mix, Clock::time_point now,
                   std::vector<Dropped>& dropped);

  // Removes the job's rounds, and returns how many there were.
  size_t Remove(const Job& job);

  size_t size() const { return size_; }
  // Returns the arrival time of the request that has waited longest. The queue
  // must not be empty.
  Clock::time_point oldest() const;
  // Returns the latest time until which all the queued rounds may be held, in
  // the hope that scalar work adds more. Only a job with scalar work of its own
  // may be held: for at most `max_hold`, and for at most a small share of the
  // time that it has left.
  Clock::time_point HoldLimit(Seconds max_hold) const;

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
    // The index of the request that gives this caller's next round.
    size_t turn = 0;
  };

  std::deque<Caller>::iterator Find(const std::string& name);

  std::deque<Caller> line_;
  // The index in `line_` of the caller that gives the next round.
  size_t turn_ = 0;
  size_t size_ = 0;
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_ENGINE_ROUND_QUEUE_H_
