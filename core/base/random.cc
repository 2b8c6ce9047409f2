#include "core/base/random.h"

#include <openssl/rand.h>

#include "core/base/check.h"

namespace isosign {

Secret FreshEntropy(size_t size) {
  Secret entropy(size);
  ISOSIGN_CHECK(RAND_priv_bytes_ex(nullptr, entropy.ExposeMutable().data(),
                                   size, 0) == 1);
  return entropy;
}

}  // namespace isosign
