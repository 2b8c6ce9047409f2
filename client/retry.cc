#include "client/retry.h"

#include <algorithm>
#include <random>
#include <utility>

#include "common/sleep.h"
#include "core/engine/refusal_payload.h"

namespace isosign {
namespace {

constexpr Retries::Seconds kFirstBackoff{0.05};
constexpr Retries::Seconds kLongestBackoff{1};

// Callers that failed together must not come back together.
double Jitter() {
  thread_local std::minstd_rand random{std::random_device()()};
  return std::uniform_real_distribution(0.5, 1.0)(random);
}

// Returns the refusal of a remote call. A refusal by the caller's own engine
// says nothing about the server, so it does not count.
std::optional<RefusalPayload> FindRemoteRefusal(const absl::Status& status) {
  const std::optional<RefusalPayload> refusal = FindRefusal(status);
  if (refusal && refusal->reason == RefusalReason::kRemote) return refusal;
  return std::nullopt;
}

}  // namespace

absl::Status WithRetryHint(absl::Status status,
                           std::chrono::milliseconds pause) {
  return WithRefusal(std::move(status), {RefusalReason::kRemote, pause});
}

absl::Status WithoutRetry(absl::Status status) {
  return WithRefusal(std::move(status), {RefusalReason::kRemote, std::nullopt});
}

std::optional<std::chrono::milliseconds> RetryHintOf(
    const absl::Status& status) {
  const std::optional<RefusalPayload> refusal = FindRemoteRefusal(status);
  if (!refusal || !refusal->retry_after) return std::nullopt;
  return std::chrono::duration_cast<std::chrono::milliseconds>(
      *refusal->retry_after);
}

Retries::Retries(const ClientOptions& client, CallOptions call, Repeat repeat)
    : client_(&client),
      call_(std::move(call)),
      repeat_(repeat),
      start_(std::chrono::steady_clock::now()),
      deadline_(call_.timeout.value_or(client.timeout)),
      backoff_(kFirstBackoff) {}

CallOptions Retries::NextAttempt() const {
  CallOptions attempt = call_;
  attempt.timeout = deadline_ - Elapsed();
  return attempt;
}

bool Retries::IsRetryable(const absl::Status& status) const {
  return RetryHintOf(status) ||
         (repeat_ == Repeat::kAlways && MayHaveTakenEffect(status));
}

std::optional<Retries::Seconds> Retries::PauseAfter(
    const absl::Status& status) {
  in_doubt_ |= MayHaveTakenEffect(status);
  if (!IsRetryable(status)) return std::nullopt;
  const Seconds now = Elapsed();
  if (!give_up_) give_up_ = std::min(deadline_, now + client_->retry_for);
  const Seconds pause =
      RetryHintOf(status).value_or(std::chrono::milliseconds(0)) +
      Jitter() * backoff_;
  if (now + pause >= *give_up_) return std::nullopt;
  backoff_ = std::min(2 * backoff_, kLongestBackoff);
  if (client_->on_retry) client_->on_retry(status);
  return pause;
}

bool Retries::WaitAfter(const absl::Status& status) {
  const std::optional<Seconds> pause = PauseAfter(status);
  if (!pause) return false;
  SleepUnlessStopped(call_.stop,
                     std::chrono::ceil<std::chrono::milliseconds>(*pause));
  return true;
}

bool Retries::MayHaveTakenEffect(const absl::Status& status) const {
  if (FindRemoteRefusal(status)) return false;
  // A server that is stopping cancels the calls that it has not yet begun.
  return absl::IsUnavailable(status) ||
         (absl::IsCancelled(status) && !call_.stop.stop_requested());
}

Retries::Seconds Retries::Elapsed() const {
  return std::chrono::steady_clock::now() - start_;
}

}  // namespace isosign
