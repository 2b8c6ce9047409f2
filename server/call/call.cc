#include "server/call/call.h"

#include <optional>
#include <utility>

#include "absl/time/clock.h"
#include "server/async/combine.h"
#include "server/base/log.h"
#include "server/call/key_reading.h"
#include "server/call/resources.h"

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
    : scope_(resources.engine, caller, deadline),
      resources_(resources),
      method_(method),
      grants_(caller, {}),
      entry_(NewEntry(method, caller)) {
  ++resources_.open_calls;
}

Call::Call(Call* batch, batch::Clock::time_point deadline)
    : scope_(&batch->scope_, deadline),
      resources_(batch->resources_),
      method_(batch->method_),
      grants_(batch->grants_),
      is_item_(true),
      entry_(batch->entry_) {
  ++resources_.open_calls;
}

Call::~Call() { --resources_.open_calls; }

void Call::Begin() {
  grants_ = resources_.policy.GrantsOf(scope_.caller());
  start_ = batch::Clock::now();
  entry_.time = absl::Now();
}

Async<Done> Call::PrecheckAndRun(Async<Done> handler) {
  if (const auto* permission = std::get_if<Permission>(&method_.precheck)) {
    ISOSIGN_CO_RETURN_IF_ERROR(Check(*permission));
  } else if (std::get<Method::Precheck>(method_.precheck) ==
             Method::Precheck::kAnyGrant) {
    ISOSIGN_CO_RETURN_IF_ERROR(grants_.CheckAny());
  }
  co_return co_await std::move(handler);
}

Async<Outcome> Call::Serve(Async<Done> handler) {
  const Caught ended = co_await Catch(PrecheckAndRun(std::move(handler)));
  Outcome outcome{ended.status};
  // gRPC reports a deadline that has passed as a cancellation.
  if (absl::IsCancelled(outcome.status) && !CheckAlive().ok()) {
    outcome.status = CheckAlive();
  }
  const bool items_have_lines =
      method_.form == Method::Form::kBatch && !is_item_ && outcome.status.ok();
  if (!items_have_lines) {
    const Caught line = co_await Catch(AuditOnce(outcome.status));
    if (!line.status.ok()) outcome = {line.status, /*unaudited=*/true};
  }
  CountOnce(outcome.status);
  co_return outcome;
}

absl::StatusOr<Budget::Share> Call::Admit(size_t size) {
  return resources_.request_memory.Take(scope_.caller(), size + kCallOverhead);
}

absl::Status Call::CheckOnKey(Permission permission, const std::string& name) {
  ISOSIGN_RETURN_IF_ERROR(CheckKeyName(name));
  entry_.key = name;
  ISOSIGN_RETURN_IF_ERROR(grants_.Check(permission, name));
  entry_.authorized = true;
  return absl::OkStatus();
}

absl::Status Call::Check(Permission permission) {
  ISOSIGN_RETURN_IF_ERROR(grants_.Check(permission));
  entry_.authorized = true;
  return absl::OkStatus();
}

absl::StatusOr<AuthorizedListing> Call::AuthorizeListing() {
  ISOSIGN_ASSIGN_OR_RETURN(std::vector<NameRange> names, grants_.Readable());
  return AuthorizedListing(Permit(*this, ""), std::move(names));
}

Async<size_t> Call::MaxSignatureSize(const std::string& name) {
  ISOSIGN_CO_RETURN_IF_ERROR(CheckKeyName(name));
  ISOSIGN_CO_RETURN_IF_ERROR(grants_.Check(Permission::kSign, name));
  const KeyPtr key = co_await resources_.store.Find(scope_, name);
  ISOSIGN_CO_RETURN_IF_ERROR(key->CheckRunnable());
  co_return key->algorithm().info().max_signature_size;
}

const Options& Call::options() const { return resources_.options; }

const AlgorithmRules& Call::algorithm_rules() const {
  return resources_.algorithm_rules;
}

Async<Done> Call::WriteAuditLine(AuditOutcome outcome) {
  if (resources_.audit == nullptr) return Ready<Done>(Done());
  // Some calls need only that the caller has any grant at all.
  if (outcome == absl::StatusCode::kOk) entry_.authorized = true;
  return resources_.audit->Write(entry_, outcome);
}

Async<Done> Call::AuditOnce(const absl::Status& outcome) {
  if (std::exchange(audited_, true)) return Ready<Done>(Done());
  return WriteAuditLine(outcome.code());
}

void Call::CountOnce(const absl::Status& outcome) {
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
                            {"caller", scope_.caller()},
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
