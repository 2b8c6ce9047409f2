#include "server/call/call.h"

#include <utility>

#include "absl/time/clock.h"
#include "server/base/log.h"

namespace isosign::server {
namespace {

AuditEntry NewEntry(const Method& method, const std::string& caller) {
  return {
      .time = absl::Now(),
      .caller = caller,
      .operation = method.form == Method::Form::kProof ? "proof" : method.name,
      .authorized = false};
}

}  // namespace

Call::Call(const Resources& resources, const Method& method,
           const std::string& caller, batch::Clock::time_point deadline)
    : Scope(resources.engine, caller, deadline),
      resources_(resources),
      method_(method),
      grants_(caller, {}),
      entry_(NewEntry(method, caller)) {
  ++resources_.open_calls;
}

Call::Call(Call* batch, batch::Clock::time_point deadline)
    : Scope(batch, deadline),
      resources_(batch->resources_),
      method_(batch->method_),
      grants_(batch->grants_),
      is_item_(true),
      entry_(batch->entry_) {
  ++resources_.open_calls;
}

void Call::Begin() {
  grants_ = resources_.policy.GrantsOf(caller());
  start_ = batch::Clock::now();
  entry_.time = absl::Now();
}

Async<Done> Call::Authorize(Async<Done> handler) {
  if (!method_.permission || method_.form == Method::Form::kBatch) {
    co_await grants_.CheckAny();
  } else if (!IsOnAKey(*method_.permission)) {
    co_await Require(*method_.permission);
  }
  co_return co_await std::move(handler);
}

Async<Outcome> Call::Serve(Async<Done> handler) {
  const Caught ended = co_await Catch(Authorize(std::move(handler)));
  Outcome outcome{ended.status};
  // gRPC reports a deadline that has passed as a cancellation.
  if (absl::IsCancelled(outcome.status) && !CheckAlive().ok()) {
    outcome.status = CheckAlive();
  }
  const bool items_have_lines =
      method_.form == Method::Form::kBatch && !is_item_ && outcome.status.ok();
  if (!items_have_lines) {
    const Caught line = co_await Catch(Audit(outcome.status));
    if (!line.status.ok()) outcome = {line.status, /*unaudited=*/true};
  }
  Count(outcome.status);
  co_return outcome;
}

absl::StatusOr<Budget::Share> Call::Admit(size_t size) {
  return resources_.request_memory.Take(caller(), size + kCallOverhead);
}

absl::Status Call::NameKey(const std::string& name) {
  ISOSIGN_RETURN_IF_ERROR(CheckKeyName(name));
  entry_.key = name;
  ISOSIGN_RETURN_IF_ERROR(grants_.Check(method_.permission.value(), name));
  entry_.authorized = true;
  return absl::OkStatus();
}

absl::Status Call::Require(Permission permission) {
  ISOSIGN_RETURN_IF_ERROR(grants_.Check(permission));
  entry_.authorized = true;
  return absl::OkStatus();
}

Async<KeyPtr> Call::FindAnyKey(const std::string& name) {
  co_await NameKey(name);
  KeyPtr key = co_await keyring().Find(*this, name);
  if (key->CheckRunnable().ok()) algorithm_ = &key->algorithm();
  co_return key;
}

Async<KeyPtr> Call::FindKey(const std::string& name) {
  KeyPtr key = co_await FindAnyKey(name);
  co_await key->CheckRunnable();
  co_return key;
}

absl::Status Call::Use(const Algorithm& algorithm) {
  algorithm_ = &algorithm;
  return CheckAllowed(algorithm.info(), resources_.options.allow_broken);
}

absl::Status Call::Use(const Key& key, const KeyVersion& version) {
  entry_.version = version.number;
  return key.CheckEnabled(version);
}

Async<Done> Call::AuditKeys(const std::vector<std::string>& names,
                            AuditOutcome outcome) {
  if (resources_.audit == nullptr) return Ready<Done>(Done());
  AuditEntry entry = entry_;
  std::vector<Async<Done>> lines;
  for (const std::string& name : names) {
    entry.key = name;
    lines.push_back(resources_.audit->Write(entry, outcome));
  }
  return All(std::move(lines));
}

Async<Done> Call::WriteAuditLine(AuditOutcome outcome) {
  if (resources_.audit == nullptr) return Ready<Done>(Done());
  // Some calls need only that the caller has any grant at all.
  if (outcome == absl::StatusCode::kOk) entry_.authorized = true;
  return resources_.audit->Write(entry_, outcome);
}

Async<Done> Call::Audit(const absl::Status& outcome) {
  if (std::exchange(audited_, true)) return Ready<Done>(Done());
  return WriteAuditLine(outcome.code());
}

void Call::Count(const absl::Status& outcome) {
  if (std::exchange(counted_, true)) return;
  Metrics& metrics = resources_.metrics;
  if (is_item_) {
    metrics.RecordItem(method_.name, algorithm_, outcome.code());
  } else {
    std::optional<batch::Seconds> duration;
    if (method_.form != Method::Form::kProof) {
      duration = batch::Clock::now() - start_;
    }
    metrics.RecordCall(method_.name, algorithm_, outcome.code(), duration);
  }
  if (const auto refusal = FindRefusal(outcome)) {
    metrics.RecordRefusal(refusal->reason);
  }

  const bool fault = IsServerFault(outcome.code());
  if (fault) metrics.RecordFault(is_item_, outcome.code());
  if (!fault && !IsLogged(LogLevel::kDebug)) return;
  const LogFields fields = {{"method", method_.name},
                            {"caller", caller()},
                            {"key", entry_.key},
                            {"code", absl::StatusCodeToString(outcome.code())},
                            {"message", std::string(outcome.message())}};
  if (fault) {
    LogThrottled(LogLevel::kError, "call_failed", fields);
  } else {
    Log(LogLevel::kDebug, "call", fields);
  }
}

}  // namespace isosign::server
