#include "server/call/status.h"

#include <algorithm>
#include <climits>
#include <cmath>

namespace isosign::server {

std::string MessageOf(const absl::Status& status) {
  const std::string message(status.message());
  size_t size = std::min(message.size(), kMaxStatusSize);
  while (size > 0 && (message[size] & 0xc0) == 0x80) --size;
  return message.substr(0, size);
}

int Milliseconds(batch::Seconds time) {
  return static_cast<int>(
      std::min<double>(std::ceil(time.count() * 1000), INT_MAX));
}

}  // namespace isosign::server
