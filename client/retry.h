// Decides when a failed call is retried. docs/guides/calling.md has the rules.

#ifndef ISOSIGN_CLIENT_RETRY_H_
#define ISOSIGN_CLIENT_RETRY_H_

#include <chrono>
#include <optional>

#include "absl/status/status.h"
#include "client/options.h"

namespace isosign {

// Marks a call that did nothing, and may be made again after `pause`.
absl::Status WithRetryHint(absl::Status status,
                           std::chrono::milliseconds pause);
// Marks a call that did nothing, and that no retry would help.
absl::Status WithoutRetry(absl::Status status);
// Returns the pause that WithRetryHint attached, if any.
std::optional<std::chrono::milliseconds> RetryHintOf(
    const absl::Status& status);

enum class Repeat {
  // Doing the work twice does no harm.
  kAlways,
  // Only if the attempt was refused, or never left this machine.
  kIfNothingWasDone,
};

// The attempts of one call, which share its deadline. `client` must outlive it.
class Retries {
 public:
  using Seconds = std::chrono::duration<double>;

  Retries(const ClientOptions& client, CallOptions call,
          Repeat repeat = Repeat::kAlways);

  // Returns the options for the next attempt, with what is left of the call's
  // time.
  CallOptions NextAttempt() const;

  // Returns whether this kind of failure is retryable, if there is time.
  bool IsRetryable(const absl::Status& status) const;
  // The name under which version 0.1 released IsRetryable.
  bool MayPass(const absl::Status& status) const { return IsRetryable(status); }
  // Returns how long to wait before the next attempt, or nothing if `status` is
  // final.
  std::optional<Seconds> PauseAfter(const absl::Status& status);
  // Waits for that long, and returns whether to retry. A request to stop ends
  // the wait, and then the attempt.
  bool WaitAfter(const absl::Status& status);

  // Calls `attempt` until its result is final. It takes CallOptions, and
  // returns a StatusOr.
  template <class Attempt>
  auto Run(const Attempt& attempt) {
    while (true) {
      auto result = attempt(NextAttempt());
      if (!WaitAfter(result.status())) return result;
    }
  }

  // Returns whether an attempt that failed may have taken effect all the same.
  bool in_doubt() const { return in_doubt_; }

 private:
  bool MayHaveTakenEffect(const absl::Status& status) const;
  Seconds Elapsed() const;

  const ClientOptions* client_;
  CallOptions call_;
  Repeat repeat_;
  std::chrono::steady_clock::time_point start_;
  // These two count from `start_`. The second is set by the first failure.
  Seconds deadline_;
  std::optional<Seconds> give_up_;
  Seconds backoff_;
  bool in_doubt_ = false;
};

}  // namespace isosign

#endif  // ISOSIGN_CLIENT_RETRY_H_
