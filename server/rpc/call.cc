#include "server/rpc/call.h"

#include <chrono>
#include <optional>

#include "server/log.h"

namespace isosign::server {
namespace {

// About what gRPC and the engine hold for a call, beside its request.
constexpr size_t kCallOverhead = 16 << 10;

// Whether an operator must act, as opposed to the caller.
bool IsServerFault(const absl::Status& status) {
  return absl::IsDataLoss(status) || absl::IsUnavailable(status) ||
         absl::IsInternal(status) || absl::IsUnimplemented(status);
}

}  // namespace

Call::Call(const Resources& resources, const Method& method, std::string caller,
           batch::Clock::time_point deadline)
    : Scope(resources.engine, resources.storage, std::move(caller), deadline),
      resources_(resources),
      method_(method) {
  ++resources_.open_calls;
}

absl::StatusOr<Budget::Share> Call::Admit(size_t size) {
  return resources_.request_memory.Take(size + kCallOverhead);
}

absl::Status Call::NameKey(const std::string& name) {
  absl::Status status = CheckKeyName(name);
  if (status.ok()) key_name_ = name;
  return status;
}

Async<Keyring::KeyPtr> Call::FindKey(const std::string& name) {
  co_await NameKey(name);
  Keyring::KeyPtr key = co_await keyring().Find(*this, name);
  algorithm_ = &key->algorithm();
  co_return key;
}

absl::Status Call::Use(const Algorithm& algorithm) {
  algorithm_ = &algorithm;
  return CheckAllowed(algorithm.info(), resources_.options.allow_broken);
}

void Call::Record(const absl::Status& outcome) {
  if (std::exchange(recorded_, true)) return;
  std::optional<batch::Seconds> duration;
  if (!method_.is_proof) duration = batch::Clock::now() - start_;
  resources_.metrics.RecordCall(method_.name, algorithm_, outcome.code(),
                                duration);
  if (const auto refusal = FindRefusal(outcome)) {
    resources_.metrics.RecordRefusal(refusal->reason);
  }

  const bool fault = IsServerFault(outcome);
  if (!fault && !IsLogged(LogLevel::kDebug)) return;
  const LogFields fields = {{"method", method_.name},
                            {"caller", caller()},
                            {"key", key_name_},
                            {"code", absl::StatusCodeToString(outcome.code())},
                            {"message", std::string(outcome.message())}};
  if (fault) {
    LogThrottled(LogLevel::kError, "call_failed", fields);
  } else {
    Log(LogLevel::kDebug, "call", fields);
  }
}

}  // namespace isosign::server
