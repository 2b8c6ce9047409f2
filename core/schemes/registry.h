// The one list of algorithms.

#ifndef ISOSIGN_CORE_SCHEMES_REGISTRY_H_
#define ISOSIGN_CORE_SCHEMES_REGISTRY_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/schemes/algorithm.h"

namespace isosign {

// They live as long as the process.
std::span<const Algorithm* const> Algorithms();

// What `isosign key create` uses when it is given no algorithm.
const Algorithm& DefaultAlgorithm();

// Both give INVALID_ARGUMENT when there is none.
absl::StatusOr<const Algorithm*> FindAlgorithm(const std::string& name);
absl::StatusOr<const Algorithm*> AlgorithmOfKey(ByteView public_key);

// The primes that the algorithms work over, for EngineOptions::calibrate.
std::vector<const Prime*> AlgorithmPrimes();

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_REGISTRY_H_
