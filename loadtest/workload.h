// The sequence of calls that a run makes.

#ifndef ISOSIGN_LOADTEST_WORKLOAD_H_
#define ISOSIGN_LOADTEST_WORKLOAD_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "core/engine/engine.h"
#include "loadtest/call.h"
#include "loadtest/options.h"
#include "loadtest/transport.h"

namespace isosign::load {

// Takes turns in proportion to the weights, as evenly as can be: each round of
// their sum has the exact mix, however short the run.
class WeightedRoundRobin {
 public:
  explicit WeightedRoundRobin(std::vector<Share> mix);
  // An index into the mix.
  size_t Next();

 private:
  std::vector<Share> mix_;
  std::vector<int64_t> credit_;
};

class Workload {
 public:
  explicit Workload(const Options& options);

  // Fetches the keys, and the signatures that the calls will ask about. Each
  // operation goes to the keys that can do it, and each must have one.
  absl::Status Prepare(const Transport& transport, batch::Engine& engine);

  // For one thread at a time.
  Call Next(Clock::time_point due);

  // These two are safe on any thread.
  Statement StatementOf(const Target& target, uint64_t message) const;
  // Makes the verifier's side of a proof, then starts the call.
  void Send(Transport& transport, Call call, std::stop_token cancel) const;

  const std::deque<Target>& targets() const { return targets_; }
  // How many requests may be in flight, for the memory that they hold.
  size_t calls_that_fit() const;

 private:
  // The calls of one operation.
  struct Stream {
    std::vector<const Target*> targets;
    uint64_t calls = 0;
  };

  absl::Status AddTarget(const std::string& name, const Transport& transport,
                         batch::Engine& engine);
  absl::Status AddSignedFiles(batch::Engine& engine);
  uint64_t ChooseMessage(Op op, const Target& target, uint64_t turn) const;

  const Options& options_;
  const Bytes run_id_;
  WeightedRoundRobin round_robin_;
  std::deque<Target> targets_;
  std::vector<Stream> streams_;
};

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_WORKLOAD_H_
