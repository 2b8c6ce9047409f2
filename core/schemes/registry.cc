#include "core/schemes/registry.h"

#include "core/schemes/catalog.h"
#include "core/schemes/sqisign/sqisign.h"

namespace isosign {

const AlgorithmList& AllAlgorithms() {
  static const auto& list = *new AlgorithmList(
      MakeCatalog({SqisignP324(), SqisignP500(), SqisignP664()}));
  return list;
}

std::span<const Algorithm* const> Algorithms() {
  return AllAlgorithms().available();
}

const Algorithm& DefaultAlgorithm() { return *Algorithms().front(); }

absl::StatusOr<const Algorithm*> FindAlgorithm(const std::string& name) {
  return AllAlgorithms().Find(name);
}

absl::StatusOr<const Algorithm*> AlgorithmOfKey(ByteView public_key) {
  return AllAlgorithms().FindByKey(public_key);
}

const AlgorithmInfo* FindAlgorithmInfo(const std::string& name) {
  return AllAlgorithms().FindInfo(name);
}

const AlgorithmInfo* AlgorithmInfoOfKey(ByteView public_key) {
  return AllAlgorithms().FindInfoByKey(public_key);
}

absl::StatusOr<IdentifiedKey> IdentifyPublicKey(
    ByteView public_key, const std::string& algorithm_name) {
  return AllAlgorithms().Identify(public_key, algorithm_name);
}

std::vector<const Prime*> AlgorithmPrimes() { return AllAlgorithms().Primes(); }

}  // namespace isosign
