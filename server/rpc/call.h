// What every call goes through: it is identified, admitted, run by its handler
// and recorded. Handlers reach keys and algorithms only through it.

#ifndef ISOSIGN_SERVER_RPC_CALL_H_
#define ISOSIGN_SERVER_RPC_CALL_H_

#include <atomic>
#include <cstddef>
#include <string>
#include <utility>

#include "server/async/refusal.h"
#include "server/async/scope.h"
#include "server/keystore/keyring.h"
#include "server/metrics/metrics.h"
#include "server/options.h"

namespace isosign::server {

// What all calls share.
struct Resources {
  const Options& options;
  batch::Engine& engine;
  StorageThread& storage;
  Keyring& keyring;
  Metrics& metrics;
  Budget& request_memory;
  Budget& open_proofs;
  std::atomic<size_t>& open_calls;
};

// One for each RPC, with static storage.
struct Method {
  const char* name;
  // A proof is not timed, since declining is quicker than committing.
  bool is_proof = false;
};

class Call : public Scope {
 public:
  Call(const Resources& resources, const Method& method, std::string caller,
       batch::Clock::time_point deadline);
  ~Call() { --resources_.open_calls; }

  const Resources& resources() const { return resources_; }
  Keyring& keyring() const { return resources_.keyring; }

  // Room for a request of `size` bytes, for as long as the share is held.
  absl::StatusOr<Budget::Share> Admit(size_t size);

  // Says which key the call is about, before anything is done with it.
  absl::Status NameKey(const std::string& name);
  // NameKey, and then the key.
  Async<Keyring::KeyPtr> FindKey(const std::string& name);
  // Says that the call will run `algorithm`, which fails if it is not enabled.
  absl::Status Use(const Algorithm& algorithm);

  // Counts the call and logs it. Only the first outcome is kept.
  void Record(const absl::Status& outcome);

 private:
  const Resources& resources_;
  const Method& method_;
  const batch::Clock::time_point start_ = batch::Clock::now();
  std::string key_name_;
  const Algorithm* algorithm_ = nullptr;
  bool recorded_ = false;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_RPC_CALL_H_
