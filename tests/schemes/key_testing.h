// Seeded keys and statements, for the tests of any algorithm.

#ifndef ISOSIGN_TESTS_SCHEMES_KEY_TESTING_H_
#define ISOSIGN_TESTS_SCHEMES_KEY_TESTING_H_

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/hash.h"
#include "core/base/random.h"
#include "core/engine/engine.h"
#include "core/schemes/algorithm.h"
#include "gmock/gmock.h"
#include "tests/support/hex.h"

namespace isosign {

// Matches a Status or a StatusOr with this code and `text` in its message.
MATCHER_P2(FailsWith, code, text, "") {
  absl::Status status;
  if constexpr (requires { arg.status(); }) {
    status = arg.status();
  } else {
    status = arg;
  }
  *result_listener << "whose status is " << status;
  return status.code() == code &&
         std::string(status.message()).find(text) != std::string::npos;
}

// For the steps that set a test up.
template <class T>
T Must(absl::StatusOr<T> result) {
  if (!result.ok()) {
    std::fprintf(stderr, "%s\n", result.status().ToString().c_str());
    std::abort();
  }
  return *std::move(result);
}

inline Secret SeededEntropy(uint64_t seed) {
  return Xof("test", "entropy").AddNumber(seed).FinishSecret(kEntropySize);
}

// Both halves of a key, loaded. `engine` must outlive it.
struct TestKey {
  TestKey(batch::Engine& engine, const Algorithm& algorithm, KeyPair keys)
      : engine(engine),
        algorithm(algorithm),
        pair(std::move(keys)),
        signer(Must(engine.Run(algorithm.LoadSigner(pair)))),
        verifier(Must(engine.Run(algorithm.LoadVerifier(pair.public_key)))) {}
  TestKey(batch::Engine& engine, const Algorithm& algorithm, uint64_t seed)
      : TestKey(engine, algorithm,
                Must(engine.Run(algorithm.Generate(SeededEntropy(seed))))) {}

  Statement About(std::string_view message,
                  std::string_view context = "") const {
    return Must(Statement::FromMessage(algorithm.info(), AsBytes(message),
                                       AsBytes(context)));
  }
  Bytes Sign(const Statement& statement, uint64_t seed = 0) const {
    return Must(engine.Run(signer->Sign(statement, SeededEntropy(seed))));
  }
  bool Verifies(const Statement& statement, const Bytes& signature) const {
    return Must(engine.Run(verifier->Verify(statement, signature))).valid();
  }

  batch::Engine& engine;
  const Algorithm& algorithm;
  KeyPair pair;
  std::shared_ptr<const Signer> signer;
  std::shared_ptr<const Verifier> verifier;
};

}  // namespace isosign

#endif  // ISOSIGN_TESTS_SCHEMES_KEY_TESTING_H_
