#include "client/retry.h"

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <utility>

#include "absl/strings/cord.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/sleep.h"

namespace isosign {
namespace {

// Present if nothing was done: the pause in milliseconds, or empty for never.
constexpr char kPayload[] = "isosign/retry-after-ms";

constexpr Retries::Seconds kFirstBackoff{0.05};
constexpr Retries::Seconds kLongestBackoff{1};

// Callers that failed together must not come back together.
double Jitter() {
  thread_local std::minstd_rand random{std::random_device()()};
  return std::uniform_real_distribution(0.5, 1.0)(random);
}

}  // namespace

absl::Status WithRetryHint(absl::Status status,
                           std::chrono::milliseconds pause) {
  status.SetPayload(kPayload,
                    absl::Cord(absl::AlphaNum(pause.count()).Piece()));
  return status;
}

absl::Status WithoutRetry(absl::Status status) {
  status.SetPayload(kPayload, absl::Cord());
  return status;
}

std::optional<std::chrono::milliseconds> RetryHintOf(
    const absl::Status& status) {
  const auto payload = status.GetPayload(kPayload);
  int64_t count = 0;
  if (!payload || !absl::SimpleAtoi(std::string(*payload), &count)) {
    return std::nullopt;
  }
  return std::chrono::milliseconds(count);
}

Retries::Retries(const ClientOptions& client, CallOptions call, Repeat repeat)
    : client_(&client),
      call_(std::move(call)),
      repeat_(repeat),
      start_(std::chrono::steady_clock::now()),
      deadline_(call_.timeout.value_or(client.timeout)),
      backoff_(kFirstBackoff) {}

CallOptions Retries::NextAttempt() const {
  return {.timeout = deadline_ - Elapsed(), .stop = call_.stop};
}

bool Retries::MayPass(const absl::Status& status) const {
  return RetryHintOf(status) ||
         (repeat_ == Repeat::kAlways && LeavesDoubt(status));
}

std::optional<Retries::Seconds> Retries::PauseAfter(
    const absl::Status& status) {
  in_doubt_ |= LeavesDoubt(status);
  if (!MayPass(status)) return std::nullopt;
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

bool Retries::LeavesDoubt(const absl::Status& status) const {
  if (status.GetPayload(kPayload)) return false;
  // A server that is stopping cancels the calls that it has not yet begun.
  return absl::IsUnavailable(status) ||
         (absl::IsCancelled(status) && !call_.stop.stop_requested());
}

Retries::Seconds Retries::Elapsed() const {
  return std::chrono::steady_clock::now() - start_;
}

}  // namespace isosign
