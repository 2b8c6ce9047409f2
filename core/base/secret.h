// Defines containers for secrets, which wipe their memory when they release it.

#ifndef ISOSIGN_CORE_BASE_SECRET_H_
#define ISOSIGN_CORE_BASE_SECRET_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/base/bytes.h"

namespace isosign {

// Zeroes memory in a way that the compiler cannot optimize away.
void Wipe(void* data, size_t size);

// Zeroes the stack below the caller, where functions that have returned left
// their temporaries.
void WipeStack();

// An allocator that zeroes memory before it frees it.
template <class T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <class U>
  explicit WipingAllocator(const WipingAllocator<U>&) {}

  T* allocate(size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T* data, size_t count) {
    Wipe(data, count * sizeof(T));
    std::allocator<T>().deallocate(data, count);
  }
  bool operator==(const WipingAllocator&) const = default;
};

template <class T>
using SecretVector = std::vector<T, WipingAllocator<T>>;

// A string of secret bytes. The type is neither a range nor printable, so it
// cannot reach a log or a comparison by accident: every use must call `Expose`.
class Secret {
 public:
  Secret() = default;
  explicit Secret(size_t size) : bytes_(size) {}
  explicit Secret(ByteView bytes) : bytes_(bytes.begin(), bytes.end()) {}

  size_t size() const { return bytes_.size(); }
  ByteView Expose() const { return bytes_; }
  std::span<uint8_t> ExposeMutable() { return bytes_; }
  void Append(ByteView tail);

 private:
  SecretVector<uint8_t> bytes_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_BASE_SECRET_H_
