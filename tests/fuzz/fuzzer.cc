#include "tests/fuzz/fuzzer.h"

#include <filesystem>
#include <fstream>
#include <string>

#include "core/base/memo.h"
#include "core/base/random.h"
#include "core/schemes/isopok/isopok.h"
#include "core/schemes/registry.h"
#include "core/schemes/sidh_sign/sidh_sign.h"
#include "core/schemes/sius/sius.h"
#include "core/schemes/yoo/yoo.h"
#include "tests/support/backends.h"

namespace isosign::testing {
namespace {

constexpr int kRounds = 8;

const std::vector<const Algorithm*>& SmallAlgorithms() {
  static const auto& all = *[] {
    auto* list = new std::vector<const Algorithm*>;
    uint8_t id = 100;
    // One has an even power of 2, and the other an odd one.
    for (const Prime* prime : {&kToy16, &kToy25}) {
      list->push_back(MakeIsopok(++id, *prime, kRounds).release());
      list->push_back(MakeYoo(++id, *prime, kRounds).release());
      list->push_back(
          MakeYoo(++id, *prime, kRounds, YooForm::kCompressed).release());
      list->push_back(MakeSidhSign(++id, *prime, kRounds).release());
    }
    list->push_back(MakeHybrid(++id, *list->front()).release());
    list->push_back(MakeSius(++id, kToy31, kRounds).release());
    for (const Algorithm* algorithm : Algorithms()) {
      if (algorithm->Cost(Operation::kSign).prime == nullptr)
        list->push_back(algorithm);
    }
    return list;
  }();
  return all;
}

}  // namespace

Bytes Tagged(size_t tag, ByteView bytes) {
  Bytes input = {static_cast<uint8_t>(tag)};
  Append(input, bytes);
  return input;
}

batch::Engine& PortableEngine() {
  static auto& engine =
      *new batch::Engine({.backend = &Portable(), .workers = 1});
  return engine;
}

batch::Engine& LaneEngine() {
  static auto& engine =
      *new batch::Engine({.backend = &Emulated(), .workers = 1});
  return engine;
}

Secret FixedEntropy() { return Secret(kEntropySize); }

Statement StatementOf(const Algorithm& algorithm, const char* message) {
  return Statement::FromMessage(algorithm.info(), AsBytes(message), {}).value();
}

const std::vector<Subject>& Subjects(Kind kind) {
  static auto& memo = *new Memo<Kind, std::vector<Subject>>;
  return memo.Get(kind, [&] {
    std::vector<Subject> subjects;
    for (const Algorithm* algorithm : SmallAlgorithms()) {
      if (algorithm->info().kind != kind) continue;
      Subject& s = subjects.emplace_back(
          algorithm, Run(algorithm->Generate(FixedEntropy())));
      s.signer = Run(algorithm->LoadSigner(s.key));
      s.verifier = Run(algorithm->LoadVerifier(s.key.public_key));
      s.signature = Run(
          s.signer->Sign(StatementOf(*algorithm, "signed"), FixedEntropy()));
    }
    return subjects;
  });
}

}  // namespace isosign::testing

// NOLINTBEGIN(readability-non-const-parameter): libFuzzer's signatures.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const std::filesystem::path corpus = (*argv)[*argc - 1];
  const std::vector<isosign::Bytes> seeds = isosign::testing::Seeds();
  for (size_t i = 0; is_directory(corpus) && i < seeds.size(); ++i) {
    std::ofstream(corpus / ("seed-" + std::to_string(i)))
        << isosign::ToString(seeds[i]);
  }
  return 0;
}
// NOLINTEND(readability-non-const-parameter)

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size > 0) isosign::testing::Check({data, size});
  return 0;
}
