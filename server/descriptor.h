// Ownership of a file descriptor.

#ifndef ISOSIGN_SERVER_DESCRIPTOR_H_
#define ISOSIGN_SERVER_DESCRIPTOR_H_

#include <unistd.h>

#include <utility>

namespace isosign::server {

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

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_DESCRIPTOR_H_
