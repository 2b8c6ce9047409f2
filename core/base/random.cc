#include "core/base/random.h"

#include <openssl/rand.h>
#include <sys/random.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <span>

#include "core/base/check.h"

namespace isosign {

Secret FreshEntropy(size_t size) {
  Secret entropy(size);
  ISOSIGN_CHECK(RAND_priv_bytes_ex(nullptr, entropy.ExposeMutable().data(),
                                   size, 0) == 1);
  // Mix in the kernel's randomness. OpenSSL's state is ordinary memory, so it
  // repeats when a snapshot of a virtual machine is restored. The kernel is
  // told of a restore, and reseeds.
  Secret kernel(size);
  for (std::span<uint8_t> rest = kernel.ExposeMutable(); !rest.empty();) {
    const ssize_t got =
        TEMP_FAILURE_RETRY(getrandom(rest.data(), rest.size(), 0));
    ISOSIGN_CHECK(got > 0);
    rest = rest.subspan(got);
  }
  for (size_t i = 0; i < size; ++i) {
    entropy.ExposeMutable()[i] ^= kernel.Expose()[i];
  }
  return entropy;
}

}  // namespace isosign
