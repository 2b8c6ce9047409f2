// Provides helpers to own, write to and sync a file descriptor.

#ifndef ISOSIGN_COMMON_DESCRIPTOR_H_
#define ISOSIGN_COMMON_DESCRIPTOR_H_

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <utility>

#include "core/base/bytes.h"

namespace isosign {

// Owns a file descriptor, and closes it when destroyed.
class Descriptor {
 public:
  // Takes the result of open or socket, failed or not.
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept
      : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor() {
    if (*this) close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  int operator*() const { return number_; }

 private:
  int number_;
};

// The functions below return false on failure, and leave the cause in errno.

inline bool WriteAll(const Descriptor& file, ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t size =
        TEMP_FAILURE_RETRY(write(*file, bytes.data(), bytes.size()));
    if (size < 0) return false;
    bytes = bytes.subspan(size);
  }
  return true;
}

// Lets a file, or the names in a folder, survive a power cut. It is no failure
// that `path` is closed to us, or has nothing to sync, as with a mounted
// secret.
inline bool Sync(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return !file || fsync(*file) == 0 || errno == EINVAL || errno == EROFS;
}

}  // namespace isosign

#endif  // ISOSIGN_COMMON_DESCRIPTOR_H_
