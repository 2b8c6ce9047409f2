// Defines Call, which takes one RPC through authorization, its handler, the
// audit log and the metrics.
//
// A handler receives a Call, but the Call gives it no key store and no engine.
// To reach a key it must ask for a permission:
//
//   ISOSIGN_CO_ASSIGN_OR_RETURN(const auto key,
//                               call.Authorize<Permission::kRead>(name));
//   const KeyPtr record = co_await key.Read();

#ifndef ISOSIGN_SERVER_CALL_CALL_H_
#define ISOSIGN_SERVER_CALL_CALL_H_

#include <cstddef>
#include <string>
#include <variant>

#include "core/base/status_macros.h"
#include "server/async/budget.h"
#include "server/async/scope.h"
#include "server/audit/audit_log.h"
#include "server/call/permit.h"
#include "server/config/algorithm_rules.h"
#include "server/config/options.h"

namespace isosign::server {

class AuthorizedListing;

// Describes one RPC.
struct Method {
  // What Call checks before the request is parsed. This only turns callers away
  // early: it is Call::Authorize that gives access.
  enum class Precheck {
    kNone,      // The permission depends on the request, which names a key.
    kAnyGrant,  // The policy must grant the caller something.
  };
  enum class Form {
    kPlain,
    kProof,  // Not timed, since declining is quicker than committing.
    kBatch,  // Each item is audited and counted as a call of its own.
  };

  // The name in the .proto file, as a string literal.
  const char* name;
  // A Permission here must be one that is not tied to a key.
  std::variant<Precheck, Permission> precheck;
  Form form = Form::kPlain;
};

// How a call ended.
struct Outcome {
  // The status to send to the caller.
  absl::Status status;
  // Whether the call's audit line could not be written. `status` then says why.
  bool unaudited = false;
};

// An estimate of the memory that gRPC and the engine hold for a call, besides
// its request.
inline constexpr size_t kCallOverhead = 16 << 10;

// The state of one call, or of one item of a batch. Only Cancel may be called
// concurrently with its other methods.
class Call {
 public:
  Call(const Resources& resources, const Method& method,
       const std::string& caller, batch::Clock::time_point deadline);
  // Makes an item of `batch`, which is authorized, audited and counted by
  // itself.
  Call(Call* batch, batch::Clock::time_point deadline);
  ~Call();

  // Takes the start time, and the caller's grants from the policy in force. The
  // stream calls this when the first request has arrived, which may be long
  // after the call was opened.
  void Begin();
  // Runs `handler`, writes the audit line and updates the metrics. It never
  // fails: any error is in the Outcome.
  Async<Outcome> Serve(Async<Done> handler);
  // Cancels the call's job, and makes its later operations fail.
  void Cancel() { scope_.Cancel(); }

  // Checks that the policy gives the caller `P` on the key `name`, and returns
  // the operations that this allows. It does not read the key, so a caller who
  // is denied cannot tell whether it exists.
  template <Permission P>
    requires(IsOnAKey(P))
  absl::StatusOr<Authorized<P>> Authorize(const std::string& name) {
    ISOSIGN_RETURN_IF_ERROR(CheckOnKey(P, name));
    return Authorized<P>(Permit(*this, name));
  }
  // Does the same for a permission that is not tied to a key.
  template <Permission P>
    requires(!IsOnAKey(P))
  absl::StatusOr<Authorized<P>> Authorize() {
    ISOSIGN_RETURN_IF_ERROR(Check(P));
    return Authorized<P>(Permit(*this, ""));
  }
  // Does the same for listing, which shows the keys that the caller may read.
  absl::StatusOr<AuthorizedListing> AuthorizeListing();

  // Returns the size of the largest signature by the key `name`, so that a
  // batch can reserve memory for its reply. The caller must be allowed to sign
  // with that key. The audit entry does not change.
  Async<size_t> MaxSignatureSize(const std::string& name);
  // Reserves `size` bytes of --request-memory for as long as the share is held.
  absl::StatusOr<Budget::Share> Admit(size_t size);

  batch::Clock::time_point deadline() const { return scope_.deadline(); }
  // Returns DEADLINE_EXCEEDED or CANCELLED once the call is over.
  absl::Status CheckAlive() const { return scope_.CheckAlive(); }
  const Options& options() const;
  const AlgorithmRules& algorithm_rules() const;

  // Returns the call's audit entry, to which a handler adds what it learns.
  AuditEntry& audit_entry() { return entry_; }
  // Records `outcome` in the metrics and the log, unless one has been recorded.
  // Serve calls this at the end, and a handler may call it earlier.
  void CountOnce(const absl::Status& outcome);

 private:
  friend class Permit;

  absl::Status CheckOnKey(Permission permission, const std::string& name);
  absl::Status Check(Permission permission);
  Async<Done> PrecheckAndRun(Async<Done> handler);
  Async<Done> AuditOnce(const absl::Status& outcome);
  Async<Done> WriteAuditLine(AuditOutcome outcome);

  Scope scope_;
  const Resources& resources_;
  const Method method_;
  Grants grants_;
  const bool is_item_ = false;
  batch::Clock::time_point start_ = batch::Clock::now();
  AuditEntry entry_;
  const Algorithm* algorithm_ = nullptr;  // For the metrics' labels.
  bool audited_ = false;
  bool counted_ = false;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_CALL_CALL_H_
