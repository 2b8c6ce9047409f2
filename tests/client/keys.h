// Keys and statements for the client's tests.

#ifndef ISOSIGN_TESTS_CLIENT_KEYS_H_
#define ISOSIGN_TESTS_CLIENT_KEYS_H_

#include <memory>
#include <string>

#include "core/base/random.h"
#include "core/engine/engine.h"
#include "core/formats/pem.h"
#include "core/schemes/registry.h"
#include "gmock/gmock.h"

namespace isosign {

MATCHER_P2(FailsWith, code, words, "") {
  *result_listener << arg.status().ToString();
  return arg.status().code() == code &&
         arg.status().message().find(words) != absl::string_view::npos;
}

inline batch::Engine& TestEngine() {
  static auto* const kEngine = new batch::Engine({.workers = 2});
  return *kEngine;
}

// One version of a key named "k", with its private half.
struct TestKey {
  TestKey(const std::string& algorithm_name, uint32_t version)
      : algorithm(FindAlgorithm(algorithm_name).value()) {
    const KeyPair pair =
        TestEngine().Run(algorithm->Generate(FreshEntropy())).value();
    key = {"k", version, pair.public_key};
    signer = TestEngine().Run(algorithm->LoadSigner(pair)).value();
  }

  Statement About(const std::string& message,
                  const std::string& context = "") const {
    return Statement::FromMessage(algorithm->info(), AsBytes(message),
                                  AsBytes(context))
        .value();
  }

  Bytes Sign(const Statement& statement) const {
    return TestEngine().Run(signer->Sign(statement, FreshEntropy())).value();
  }

  const Algorithm* algorithm;
  PublicKey key;
  std::shared_ptr<const Signer> signer;
};

}  // namespace isosign

#endif  // ISOSIGN_TESTS_CLIENT_KEYS_H_
