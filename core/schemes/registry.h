// Provides the list of all algorithms, including their signers. Code that only
// verifies uses verifiers.h.

#ifndef ISOSIGN_CORE_SCHEMES_REGISTRY_H_
#define ISOSIGN_CORE_SCHEMES_REGISTRY_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/schemes/algorithm.h"
#include "core/schemes/algorithm_list.h"

namespace isosign {

// Returns the list of every algorithm. It lives as long as the process. This is
// for isosign's own use, and may change in any release.
const AlgorithmList& AllAlgorithms();

// Returns the algorithm of a key that is made with none named, unless the
// server's --default-algorithm says otherwise.
const Algorithm& DefaultAlgorithm();

// These are shorthand for the methods of AllAlgorithms(), which document them.
std::span<const Algorithm* const> Algorithms();
absl::StatusOr<const Algorithm*> FindAlgorithm(const std::string& name);
absl::StatusOr<const Algorithm*> AlgorithmOfKey(ByteView public_key);
const AlgorithmInfo* FindAlgorithmInfo(const std::string& name);
const AlgorithmInfo* AlgorithmInfoOfKey(ByteView public_key);
absl::StatusOr<IdentifiedKey> IdentifyPublicKey(
    ByteView public_key, const std::string& algorithm_name);
std::vector<const Prime*> AlgorithmPrimes();

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_REGISTRY_H_
