// Provides memory for the arithmetic kernels. It is aligned for vector loads,
// and wiped when it is released.

#ifndef ISOSIGN_CORE_FIELD_LIMB_BUFFER_H_
#define ISOSIGN_CORE_FIELD_LIMB_BUFFER_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>

#include "core/base/secret.h"
#include "core/field/kernels.h"

namespace isosign {

class LimbBuffer {
 public:
  // Allocates `size` limbs, which are not initialized.
  explicit LimbBuffer(size_t size)
      : size_(size),
        // Aligning by hand is several times faster than memalign.
        storage_(std::make_unique_for_overwrite<Limb[]>(size + kSlack)) {}

  LimbBuffer(const LimbBuffer& other) : LimbBuffer(other.size_) {
    std::memcpy(data(), other.data(), size_ * sizeof(Limb));
  }
  LimbBuffer(LimbBuffer&& other) noexcept = default;
  LimbBuffer& operator=(LimbBuffer other) noexcept {
    std::swap(size_, other.size_);
    std::swap(storage_, other.storage_);
    return *this;
  }
  ~LimbBuffer() {
    if (storage_) Wipe(data(), size_ * sizeof(Limb));
  }

  size_t size() const { return size_; }
  Limb* data() { return storage_.get() + Padding(); }
  const Limb* data() const { return storage_.get() + Padding(); }

 private:
  static constexpr size_t kAlignment = 64;
  static constexpr size_t kSlack = kAlignment / sizeof(Limb) - 1;

  size_t Padding() const {
    const auto address = reinterpret_cast<uintptr_t>(storage_.get());
    return (0 - address) % kAlignment / sizeof(Limb);
  }

  size_t size_;
  std::unique_ptr<Limb[]> storage_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_LIMB_BUFFER_H_
