#include "core/base/secret.h"

#include <string.h>

namespace isosign {

void Wipe(void* data, size_t size) { explicit_bzero(data, size); }

[[gnu::noinline]] void WipeStack() {
  // The deepest user is a point formula on the lanes of p1014: some thirty
  // temporaries of 2.5 KiB and the products under them.
  uint8_t frames[160 * 1024];
  Wipe(frames, sizeof(frames));
}

void Secret::Append(ByteView tail) {
  bytes_.insert(bytes_.end(), tail.begin(), tail.end());
}

}  // namespace isosign
