#include "core/engine/round_queue.h"

#include <algorithm>
#include <utility>

namespace isosign::batch {

void RoundQueue::Add(std::shared_ptr<Job> job, std::vector<void*> rounds,
                     Clock::time_point now) {
  size_ += rounds.size();
  auto caller = Find(job->options.caller);
  if (caller == line_.end()) {
    caller = line_.insert(caller, Caller{.name = job->options.caller});
  }
  const auto place = std::ranges::upper_bound(
      caller->requests, job->number, {},
      [](const Request& request) { return request.job->number; });
  caller->requests.insert(place, {std::move(job), std::move(rounds), 0, now});
}

TakenRounds RoundQueue::Take(size_t limit, bool mix, Clock::time_point now,
                             std::vector<Dropped>& dropped) {
  TakenRounds taken;
  while (size_ > 0 && taken.rounds.size() < (mix ? limit : 1)) {
    if (turn_ >= std::min(kWindowCallers, line_.size())) turn_ = 0;
    const auto caller = line_.begin() + turn_;
    if (caller->turn >= std::min(kWindowRequests, caller->requests.size())) {
      caller->turn = 0;
    }
    const auto request = caller->requests.begin() + caller->turn;

    size_t count = request->left();
    Job& job = *request->job;
    // The only request in the queue delays no other, so it runs even if it is
    // likely to miss its deadline.
    if (job.Abandoned(now) || (size_ > count && job.RefuseIfTooLate(now))) {
      dropped.push_back({request->job, count});
    } else {
      if (!job.started) job.started = now;
      count = mix ? 1 : std::min(count, limit);
      if (request->taken == 0)
        taken.first_waits.push_back(now - request->arrived);
      const auto first = request->rounds.begin() + request->taken;
      taken.rounds.insert(taken.rounds.end(), first, first + count);
      taken.owners.insert(taken.owners.end(), count, request->job);
    }
    request->taken += count;
    size_ -= count;

    if (request->left() > 0) {
      ++caller->turn;
      ++turn_;
      continue;
    }
    // The request is used up, so its caller goes to the back of the line. The
    // caller that moves up into its place has the next turn.
    caller->requests.erase(request);
    Caller served = std::move(*caller);
    line_.erase(caller);
    if (!served.requests.empty()) line_.push_back(std::move(served));
  }
  return taken;
}

size_t RoundQueue::Remove(const Job& job) {
  const auto caller = Find(job.options.caller);
  if (caller == line_.end()) return 0;
  size_t removed = 0;
  std::erase_if(caller->requests, [&](const Request& request) {
    if (request.job.get() != &job) return false;
    removed += request.left();
    return true;
  });
  if (caller->requests.empty()) line_.erase(caller);
  size_ -= removed;
  return removed;
}

Clock::time_point RoundQueue::oldest() const {
  Clock::time_point oldest = Clock::time_point::max();
  for (const Caller& caller : line_) {
    for (const Request& request : caller.requests) {
      oldest = std::min(oldest, request.arrived);
    }
  }
  return oldest;
}

Clock::time_point RoundQueue::HoldLimit(Seconds max_hold) const {
  // Hold a job for at most a sixteenth of its remaining time, since it may be
  // held at each of several steps.
  constexpr int kShareOfTimeLeft = 16;
  Clock::time_point limit = Clock::time_point::max();
  for (const Caller& caller : line_) {
    for (const Request& request : caller.requests) {
      const Job& job = *request.job;
      if (!job.has_scalar_work) return Clock::time_point::min();
      limit = std::min(
          limit, request.arrived +
                     std::min(std::chrono::ceil<Clock::duration>(max_hold),
                              (job.options.deadline - request.arrived) /
                                  kShareOfTimeLeft));
    }
  }
  return limit;
}

std::deque<RoundQueue::Caller>::iterator RoundQueue::Find(
    const std::string& name) {
  return std::ranges::find(line_, name, &Caller::name);
}

}  // namespace isosign::batch
