#include "core/base/secret.h"

#include <string.h>

namespace isosign {

void Wipe(void* data, size_t size) { explicit_bzero(data, size); }

[[gnu::noinline]] void WipeStack() {
  // This must cover the deepest use of the stack by any step or task, which
  // tests/batch/stack_test.cc checks. In an optimised build, SQIsign's signer
  // uses about 90 KiB, and the lanes of p1014 about 75 KiB.
  uint8_t frames[160 * 1024];
  Wipe(frames, sizeof(frames));
}

void Secret::Append(ByteView tail) {
  bytes_.insert(bytes_.end(), tail.begin(), tail.end());
}

}  // namespace isosign
