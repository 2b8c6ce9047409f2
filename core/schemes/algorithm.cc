#include "core/schemes/algorithm.h"

#include "core/base/hash.h"

namespace isosign {

Bytes Fingerprint(ByteView public_key) {
  return Digest(DigestKind::kSha256, public_key);
}

}  // namespace isosign
