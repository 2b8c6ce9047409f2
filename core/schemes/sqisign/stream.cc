#include "core/schemes/sqisign/stream.h"

#include <algorithm>

#include "core/base/declassify.h"
#include "core/base/shake.h"
#include "core/integer/limits.h"

namespace isosign::sqisign {

using integer::Int;

Interval::Interval(const Int& low, const Int& high, uint64_t width)
    : low_(low),
      size_(high - low + 1),
      // This reveals the length of the bound to within 8 bits. That is safe
      // because a secret bound comes from the fresh commitment or from earlier
      // draws, and never from the key alone.
      bytes_(Declassified(BytesForBits(width + 64))),
      last_bits_((width + 63) % 8 + 1) {}

Stream::Stream(const Secret& seed, std::string_view domain) : input_(seed) {
  input_.Append(AsBytes(domain));
}

// OpenSSL 3.0 can read an XOF's output only once, so a stream that runs out is
// computed again at a greater length.
std::span<uint8_t> Stream::Take(size_t size) {
  if (taken_ + size > output_.size()) {
    constexpr size_t kLeastSize = 2048;
    output_ = Secret(std::max(kLeastSize, 3 * (taken_ + size)));
    Shake256({input_.Expose()}, output_.ExposeMutable());
  }
  taken_ += size;
  return output_.ExposeMutable().subspan(taken_ - size, size);
}

Int Stream::Draw(const Interval& interval) {
  while (true) {
    const std::span<uint8_t> bytes = Take(interval.bytes_);
    bytes.back() &= (1 << interval.last_bits_) - 1;
    const Int sum = Int::FromBytes(bytes) + interval.size_.value();
    const uint64_t carry =
        (sum >> 8 * (bytes.size() - 1)).Word(0) >> interval.last_bits_;
    if (!integer::Rejects(carry)) {
      return interval.low_ + interval.size_.Remainder(sum);
    }
  }
}

}  // namespace isosign::sqisign
