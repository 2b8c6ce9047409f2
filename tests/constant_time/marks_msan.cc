// MemorySanitizer sees only the code that it compiled, so this file also models
// the libraries: fresh memory is public, and a hash of a secret is secret.

#include <openssl/evp.h>
#include <sanitizer/allocator_interface.h>
#include <sanitizer/msan_interface.h>

#include <mutex>
#include <set>

#include "core/base/declassify.h"
#include "tests/constant_time/marks.h"

namespace isosign {

void Declassify(const void* data, size_t size) { __msan_unpoison(data, size); }

void testing::MarkSecret(ByteView bytes) {
  __msan_poison(bytes.data(), bytes.size());
}

bool testing::IsSecret(ByteView bytes) {
  return __msan_test_shadow(bytes.data(), bytes.size()) != -1;
}

}  // namespace isosign

namespace {

std::mutex mutex;
std::set<const EVP_MD_CTX*> secret_hashes;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

void __sanitizer_malloc_hook(const volatile void* ptr, size_t size) {
  __msan_unpoison(ptr, size);
}

decltype(EVP_DigestUpdate) __real_EVP_DigestUpdate;
decltype(EVP_DigestFinalXOF) __real_EVP_DigestFinalXOF;

int __wrap_EVP_DigestUpdate(EVP_MD_CTX* hash, const void* data, size_t size) {
  if (__msan_test_shadow(data, size) != -1) {
    const std::lock_guard lock(mutex);
    secret_hashes.insert(hash);
  }
  return __real_EVP_DigestUpdate(hash, data, size);
}

int __wrap_EVP_DigestFinalXOF(EVP_MD_CTX* hash, uint8_t* out, size_t size) {
  const int result = __real_EVP_DigestFinalXOF(hash, out, size);
  const std::lock_guard lock(mutex);
  (secret_hashes.erase(hash) ? __msan_poison : __msan_unpoison)(out, size);
  return result;
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
