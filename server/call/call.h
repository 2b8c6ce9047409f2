// What every call goes through: it is identified, admitted, authorized, run by
// its handler, audited and counted. A handler must pass a key through NameKey
// or FindKey, and through Use, before it asks the keyring to work with it.

#ifndef ISOSIGN_SERVER_CALL_CALL_H_
#define ISOSIGN_SERVER_CALL_CALL_H_

#include <atomic>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "server/async/budget.h"
#include "server/async/combine.h"
#include "server/async/refusal.h"
#include "server/async/scope.h"
#include "server/audit/audit_log.h"
#include "server/auth/live_policy.h"
#include "server/config/algorithm_rules.h"
#include "server/config/options.h"
#include "server/keystore/caching/cached_store.h"
#include "server/metrics/metrics.h"

namespace isosign::server {

// What all calls share.
struct Resources {
  const Options& options;
  const AlgorithmRules& algorithm_rules;
  batch::Engine& engine;
  CachedStore& keyring;
  const LivePolicy& policy;
  AuditLog* audit;  // Null if there is none.
  Metrics& metrics;
  Budget& request_memory;
  Budget& open_proofs;
  std::atomic<size_t>& open_calls;
};

// One for each RPC, with static storage.
struct Method {
  // A proof is not timed, since declining is quicker than committing.
  enum class Form { kPlain, kProof, kBatch };

  const char* name;
  // A permission on a key is checked when the call, or an item of its batch,
  // names one; any other before the handler runs. With none, any grant will do.
  std::optional<Permission> permission;
  Form form = Form::kPlain;
};

// What the caller is to be told.
struct Outcome {
  absl::Status status;
  // The status is the audit log's, which did not take the call's line.
  bool unaudited = false;
};

// About what gRPC and the engine hold for a call, beside its request.
inline constexpr size_t kCallOverhead = 16 << 10;

class Call : public Scope {
 public:
  Call(const Resources& resources, const Method& method,
       const std::string& caller, batch::Clock::time_point deadline);
  // An item of `batch`, which is authorized, audited and counted by itself.
  Call(Call* batch, batch::Clock::time_point deadline);
  ~Call() { --resources_.open_calls; }

  const Resources& resources() const { return resources_; }
  CachedStore& keyring() const { return resources_.keyring; }
  const Grants& grants() const { return grants_; }

  // Says that the first request has come, which may be long after the call was
  // opened. The policy in force and the time are taken now.
  void Begin();

  // Runs `handler`, and never fails.
  Async<Outcome> Serve(Async<Done> handler);

  // Room for `size` bytes, for as long as the share is held.
  absl::StatusOr<Budget::Share> Admit(size_t size);

  // Says which key the call is about, which fails unless the policy allows it.
  absl::Status NameKey(const std::string& name);
  // Checks a permission that is not tied to a key.
  absl::Status Require(Permission permission);
  // NameKey, and then the key, whatever its algorithm.
  Async<KeyPtr> FindAnyKey(const std::string& name);
  // The same for a key that the call will run, which fails if the server
  // cannot.
  Async<KeyPtr> FindKey(const std::string& name);
  // Says that the call will run `algorithm`, which fails if it is not enabled.
  absl::Status Use(const Algorithm& algorithm);
  // Likewise for a version of its key.
  absl::Status Use(const Key& key, const KeyVersion& version);

  // Handlers fill in what they learn.
  AuditEntry& audit_entry() { return entry_; }
  // Comes before any change to the store.
  Async<Done> AuditStart() { return WriteAuditLine(kStarted); }
  // Writes a further line for each of these keys, for a call that is about
  // many.
  Async<Done> AuditKeys(const std::vector<std::string>& names,
                        AuditOutcome outcome);
  // For these two only the first outcome is kept, and Serve gives the last.
  Async<Done> Audit(const absl::Status& outcome);
  void Count(const absl::Status& outcome);

 private:
  Async<Done> Authorize(Async<Done> handler);
  Async<Done> WriteAuditLine(AuditOutcome outcome);

  const Resources& resources_;
  const Method& method_;
  Grants grants_;
  const bool is_item_ = false;
  batch::Clock::time_point start_ = batch::Clock::now();
  AuditEntry entry_;
  const Algorithm* algorithm_ = nullptr;
  bool audited_ = false;
  bool counted_ = false;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_CALL_CALL_H_
