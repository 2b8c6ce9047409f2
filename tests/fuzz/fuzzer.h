// What each fuzzer defines, and what they share.

#ifndef ISOSIGN_TESTS_FUZZ_FUZZER_H_
#define ISOSIGN_TESTS_FUZZ_FUZZER_H_

#include <vector>

#include "core/base/bytes.h"
#include "core/base/check.h"
#include "core/engine/engine.h"
#include "core/schemes/algorithm.h"

namespace isosign::testing {

// Honest inputs, which are written to the corpus before it is read.
std::vector<Bytes> Seeds();
// Stops the process if `input` shows a fault. It is never empty.
void Check(ByteView input);

// Most inputs are a byte that picks a case, and then that case's bytes.
Bytes Tagged(size_t tag, ByteView bytes);

// These have the toy primes.
batch::Engine& PortableEngine();
batch::Engine& LaneEngine();

template <class T>
T Run(Task<T> task) {
  return PortableEngine().Run(std::move(task)).value();
}

Secret FixedEntropy();
Statement StatementOf(const Algorithm& algorithm, const char* message);

// An algorithm with one key. The isogeny schemes are on toy primes, where a
// random value often passes a check and reaches the mathematics behind it.
struct Subject {
  const Algorithm* algorithm;
  KeyPair key;
  std::shared_ptr<const Signer> signer;
  std::shared_ptr<const Verifier> verifier;
  Bytes signature;  // Of "signed".
};
const std::vector<Subject>& Subjects(Kind kind);

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_FUZZ_FUZZER_H_
