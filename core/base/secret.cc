#include "core/base/secret.h"

#include <string.h>

namespace isosign {

void Wipe(void* data, size_t size) { explicit_bzero(data, size); }

[[gnu::noinline]] void WipeStack() {
  // This must cover the deepest use of the stack, which is a point formula on
  // the lanes of p1014: about thirty temporaries of 2.5 KiB, and the frames of
  // the multiplications that it calls.
  uint8_t frames[160 * 1024];
  Wipe(frames, sizeof(frames));
}

void Secret::Append(ByteView tail) {
  bytes_.insert(bytes_.end(), tail.begin(), tail.end());
}

}  // namespace isosign
