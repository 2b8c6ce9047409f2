// One call of a run: what is asked, and what comes back.

#ifndef ISOSIGN_LOADTEST_CALL_H_
#define ISOSIGN_LOADTEST_CALL_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "client/retry.h"
#include "client/trusted_key.h"
#include "core/schemes/statement.h"
#include "core/verify/proof_session.h"
#include "loadtest/options.h"

namespace isosign::load {

// One version of a key under load, so that a rotation cannot spoil the checks.
struct Target {
  // What a target from --signed-files has, whose key the server does not hold.
  struct Supplied {
    Bytes bare_key;
    Statement statement;  // It stands for message 0.
  };

  const PublicKey& key() const { return trusted.versions().front().key; }
  const Verifier& verifier() const {
    return *trusted.versions().front().verifier;
  }
  const AlgorithmInfo& algorithm() const { return trusted.algorithm().info(); }
  bool undeniable() const { return algorithm().kind == Kind::kUndeniable; }

  TrustedKey trusted;
  // Its signature of message 0, which is what Verify, Confirm and Disavow are
  // asked about. It is false for every other message.
  Bytes signature;
  std::optional<Supplied> supplied;
};

struct Call {
  Op op;
  const Target* target;
  // The message's number, from which the workload can make it again.
  uint64_t message = 0;
  // For Confirm and Disavow.
  std::optional<ProofSession> proof;
  // When it should have been sent. Latency counts from here.
  Clock::time_point due;
  // With --retry, from when it is first sent.
  std::optional<Retries> retries;
  uint64_t repeats = 0;

  // The rest is filled in when an attempt ends.
  Clock::time_point ended;
  absl::Status status;
  // Says why the answer is wrong, if that is plain with no arithmetic.
  std::string fault;
  // The signature that Sign returned.
  Bytes answer;
};

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_CALL_H_
