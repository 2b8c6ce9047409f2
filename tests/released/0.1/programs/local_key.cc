// Makes a key of the default algorithm, signs and verifies: with the core
// library alone, and no server.

#include <iostream>
#include <string>
#include <utility>

#include "core/base/random.h"
#include "core/base/status_macros.h"
#include "core/batch/engine.h"
#include "core/schemes/registry.h"

namespace isosign {
namespace {

absl::Status TakeOrder(const Algorithm& algorithm) {
  const auto about = [&](const std::string& order) {
    return Statement::FromMessage(algorithm.info(), AsBytes(order), {});
  };
  batch::Engine engine;
  ISOSIGN_ASSIGN_OR_RETURN(KeyPair pair,
                           engine.Run(algorithm.Generate(FreshEntropy())));
  ISOSIGN_ASSIGN_OR_RETURN(const auto verifier,
                           engine.Run(algorithm.LoadVerifier(pair.public_key)));
  ISOSIGN_ASSIGN_OR_RETURN(const auto signer,
                           engine.Run(algorithm.LoadSigner(std::move(pair))));

  ISOSIGN_ASSIGN_OR_RETURN(const Statement placed, about("order 1"));
  ISOSIGN_ASSIGN_OR_RETURN(const Bytes signature,
                           engine.Run(signer->Sign(placed, FreshEntropy())));
  for (const std::string order : {"order 1", "order 9"}) {
    ISOSIGN_ASSIGN_OR_RETURN(const Statement claimed, about(order));
    ISOSIGN_ASSIGN_OR_RETURN(const Verdict verdict,
                             engine.Run(verifier->Verify(claimed, signature)));
    std::cout << order << (verdict.valid() ? ": valid\n" : ": invalid\n");
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace isosign

int main() {
  const absl::Status status = isosign::TakeOrder(isosign::DefaultAlgorithm());
  if (!status.ok()) std::cerr << "local_key: " << status << "\n";
  return status.ok() ? 0 : 2;
}
