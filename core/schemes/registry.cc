#include "core/schemes/registry.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/base/status_macros.h"
#include "core/schemes/chaum/chaum.h"
#include "core/schemes/hybrid/hybrid.h"
#include "core/schemes/isopok/isopok.h"
#include "core/schemes/sidh_sign/sidh_sign.h"
#include "core/schemes/sius/sius.h"
#include "core/schemes/sqisign/sqisign.h"
#include "core/schemes/standard/standard.h"
#include "core/schemes/yoo/yoo.h"

namespace isosign {
namespace {

const Algorithm& IsopokP434() {
  static const Algorithm& isopok = *MakeIsopok(13, kP434, 128).release();
  return isopok;
}

// Those that this machine cannot run are here too, so that an error can say
// what is missing.
// The numbers are the ids in envelope.h's headers, and never change; 2 is
// chaum-p256.
const std::vector<const Algorithm*>& KnownAlgorithms() {
  static const auto& known = *new std::vector<const Algorithm*>{
      &DefaultAlgorithm(),
      &IsopokP434(),
      MakeIsopok(14, kP751, 192).release(),
      MakeEd25519Hybrid(19, SqisignP324()).release(),
      &SqisignP324(),
      &SqisignP500(),
      &SqisignP664(),
      &Ed25519(),
      &EcdsaP256(),
      &MlDsa65(),
      &ChaumP256(),
      MakeYoo(1, kP751).release(),
      MakeYoo(5, kP751, 256, YooForm::kCompressed).release(),
      MakeSidhSign(6, kP377, 128).release(),
      MakeSidhSign(7, kP434, 128).release(),
      MakeSidhSign(8, kP503, 160).release(),
      MakeSidhSign(9, kP546, 192).release(),
      MakeSidhSign(10, kP610, 192).release(),
      MakeSidhSign(11, kP697, 256).release(),
      MakeSidhSign(12, kP751, 256).release(),
      MakeSius(3, kP764).release(),
      MakeSius(4, kP1014).release(),
  };
  return known;
}

absl::Status CheckAvailable(const Algorithm* algorithm) {
  return algorithm == &MlDsa65() ? CheckMlDsaAvailable() : absl::OkStatus();
}

std::string NameList() {
  return absl::StrJoin(Algorithms(), ", ",
                       [](std::string* out, const Algorithm* algorithm) {
                         out->append(algorithm->info().name);
                       });
}

template <class Matches>
absl::StatusOr<const Algorithm*> Find(Matches matches, const char* otherwise) {
  for (const Algorithm* algorithm : KnownAlgorithms()) {
    if (!matches(*algorithm)) continue;
    ISOSIGN_RETURN_IF_ERROR(CheckAvailable(algorithm));
    return algorithm;
  }
  return absl::InvalidArgumentError(
      absl::StrCat(otherwise, "; the algorithms are ", NameList()));
}

// The algorithm that has both the header and the length of `key`, or null.
const Algorithm* AlgorithmOfWholeKey(ByteView key) {
  for (const Algorithm* algorithm : KnownAlgorithms()) {
    if (algorithm->Recognizes(key) &&
        std::ranges::count(algorithm->KeyLayouts(), key.size(),
                           &KeyLayout::encoded_size) != 0) {
      return algorithm;
    }
  }
  return nullptr;
}

// A bare key may start like a header by chance. No encoded key has the length
// of a bare one, so the length is enough to tell a caller to name an algorithm.
absl::Status CheckNotBare(ByteView key) {
  std::vector<std::string> names;
  for (const Algorithm* algorithm : KnownAlgorithms()) {
    if (std::ranges::count(algorithm->KeyLayouts(), key.size(),
                           &KeyLayout::bare_size) != 0) {
      names.push_back(algorithm->info().name);
    }
  }
  if (names.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "the public key has ", key.size(), " bytes, like a bare key of ",
      absl::StrJoin(names, " or "), "; to use a bare key, name its algorithm"));
}

}  // namespace

std::span<const Algorithm* const> Algorithms() {
  static const auto* const kAvailable = [] {
    auto* list = new std::vector(KnownAlgorithms());
    std::erase_if(*list, [](const Algorithm* algorithm) {
      return !CheckAvailable(algorithm).ok();
    });
    return list;
  }();
  return *kAvailable;
}

const Algorithm& DefaultAlgorithm() {
  static const Algorithm& hybrid =
      *MakeEd25519Hybrid(15, IsopokP434()).release();
  return hybrid;
}

absl::StatusOr<const Algorithm*> FindAlgorithm(const std::string& name) {
  return Find(
      [&](const Algorithm& algorithm) { return algorithm.info().name == name; },
      "unknown algorithm");
}

absl::StatusOr<const Algorithm*> AlgorithmOfKey(ByteView public_key) {
  return Find(
      [&](const Algorithm& algorithm) {
        return algorithm.Recognizes(public_key);
      },
      "the public key is of no known algorithm");
}

const AlgorithmInfo* FindAlgorithmInfo(const std::string& name) {
  for (const Algorithm* algorithm : KnownAlgorithms()) {
    if (algorithm->info().name == name) return &algorithm->info();
  }
  return nullptr;
}

const AlgorithmInfo* AlgorithmInfoOfKey(ByteView public_key) {
  for (const Algorithm* algorithm : KnownAlgorithms()) {
    if (algorithm->Recognizes(public_key)) return &algorithm->info();
  }
  return nullptr;
}

absl::StatusOr<IdentifiedKey> IdentifyPublicKey(
    ByteView public_key, const std::string& algorithm_name) {
  if (algorithm_name.empty()) {
    ISOSIGN_RETURN_IF_ERROR(CheckNotBare(public_key));
    ISOSIGN_ASSIGN_OR_RETURN(const Algorithm* algorithm,
                             AlgorithmOfKey(public_key));
    return IdentifiedKey{algorithm, ToBytes(public_key)};
  }
  ISOSIGN_ASSIGN_OR_RETURN(const Algorithm* algorithm,
                           FindAlgorithm(algorithm_name));
  absl::StatusOr<Bytes> encoded = ToEncodedKey(*algorithm, public_key);
  if (encoded.ok()) return IdentifiedKey{algorithm, *std::move(encoded)};
  const Algorithm* other = AlgorithmOfWholeKey(public_key);
  if (other == nullptr || other == algorithm) return encoded.status();
  return absl::InvalidArgumentError(
      absl::StrCat("the public key's header names ", other->info().name,
                   ", not ", algorithm_name));
}

std::vector<const Prime*> AlgorithmPrimes() {
  std::vector<const Prime*> primes;
  for (const Algorithm* algorithm : Algorithms()) {
    const Prime* prime = algorithm->Cost(Operation::kSign).prime;
    if (prime != nullptr && std::ranges::count(primes, prime) == 0) {
      primes.push_back(prime);
    }
  }
  return primes;
}

}  // namespace isosign
