// Puts load on the server, and times it.
//
// The caller's thread sends the calls that are due by the clock. One more
// thread receives every answer, and in a closed loop sends the next call.

#ifndef ISOSIGN_LOADTEST_DRIVER_H_
#define ISOSIGN_LOADTEST_DRIVER_H_

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <stop_token>
#include <thread>

#include "loadtest/checker.h"
#include "loadtest/level.h"
#include "loadtest/options.h"
#include "loadtest/transport.h"
#include "loadtest/workload.h"

namespace isosign::load {

struct Phase {
  // None for a closed loop.
  std::optional<double> rate;
  // For how long calls are started.
  Seconds duration;
  // How much longer answers are waited for. None waits for them all.
  std::optional<Seconds> grace;
  // Is offered the answers, unless it is null.
  Checker* checker = nullptr;
};

struct Snapshot {
  Seconds elapsed;
  uint64_t ok;
  uint64_t failed;
  size_t in_flight;
  Seconds p99;
};

class Driver {
 public:
  Driver(const Options& options, Workload& workload, Transport& transport);
  ~Driver();

  // Starts from an idle server and leaves no call in flight, so that no work is
  // counted in part. `show` is called several times a second.
  Level Run(const Phase& phase, std::stop_token stop,
            const std::function<void(const Snapshot&)>& show);

 private:
  using Lock = std::unique_lock<std::mutex>;

  void SendOnSchedule(Lock& lock, std::stop_token stop,
                      const std::function<void(const Snapshot&)>& show);
  // Sends the first call of `due_`, and in an open loop schedules the next.
  void SendDue(Lock& lock, Clock::time_point now);
  // These two release the lock while they send.
  void Send(Lock& lock, Clock::time_point due);
  void Start(Lock& lock, Call call);
  // Whether `call` was kept, to be made again.
  bool KeepForRetry(Call& call);
  void OnAnswer(Call call);

  const Options& options_;
  Workload& workload_;
  Transport& transport_;
  const size_t max_in_flight_;

  // Guards all that follows, and Workload::Next.
  std::mutex mutex_;
  std::condition_variable changed_;
  Phase phase_;
  std::optional<Level> level_;
  Clock::time_point end_;
  // When calls are to be sent, earliest first.
  std::deque<Clock::time_point> due_;
  // The open loop's place in its schedule, in mean gaps between calls.
  double arrivals_ = 0;
  std::mt19937_64 random_{std::random_device()()};
  // By when they are to be made again. They count as in flight.
  std::multimap<Clock::time_point, Call> to_retry_;
  size_t in_flight_ = 0;
  std::stop_source cancel_;

  std::thread receiver_;
};

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_DRIVER_H_
