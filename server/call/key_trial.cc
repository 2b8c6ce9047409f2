#include "server/call/key_trial.h"

#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/random.h"
#include "core/schemes/registry.h"
#include "server/async/combine.h"

namespace isosign::server {
namespace {

// This many keys fill the lanes of two workers.
constexpr size_t kKeysAtOnce = 32;

Task<Done> TrialTask(const Algorithm& algorithm, const KeyPair& pair) {
  const std::shared_ptr<const Signer> signer =
      co_await algorithm.LoadSigner(pair);
  if (!algorithm.LoadChecksKeyPair()) {
    // The signature goes no further than this.
    Statement statement =
        co_await Statement::FromMessage(algorithm.info(), {}, {});
    co_await signer->Sign(std::move(statement), FreshEntropy());
  }
  co_return Done();
}

// Tries one key, and sets `fault` if it does not work.
Async<Done> Try(Scope& whole, const IncomingKey& key, std::string& fault) {
  const absl::StatusOr<const Algorithm*> found = FindAlgorithm(key.algorithm);
  if (!found.ok()) co_return Done();
  const Algorithm& algorithm = **found;
  const batch::Work work =
      algorithm.LoadChecksKeyPair()
          ? algorithm.LoadCost()
          : algorithm.LoadCost() + algorithm.Cost(Operation::kSign);
  Scope scope(&whole);
  const Caught tried =
      co_await Catch(scope.Run(TrialTask(algorithm, key.pair), work));
  // Any other error is the engine's, and says nothing about the key.
  if (!absl::IsInvalidArgument(tried.status) &&
      !absl::IsInternal(tried.status)) {
    co_return DoneOr(tried.status);
  }
  fault = absl::StrCat("the private key of version ", key.version,
                       " does not work: ", tried.status.message());
  co_return Done();
}

}  // namespace

Async<std::map<std::string, std::string>> FindBrokenKeys(
    Scope& scope, const std::vector<IncomingKey>& keys) {
  std::vector<std::string> faults(keys.size());
  const auto try_key = [&](size_t i) { return Try(scope, keys[i], faults[i]); };
  co_await ForEach(keys.size(), kKeysAtOnce, try_key);
  std::map<std::string, std::string> broken;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!faults[i].empty()) broken.emplace(keys[i].name, faults[i]);
  }
  co_return broken;
}

}  // namespace isosign::server
