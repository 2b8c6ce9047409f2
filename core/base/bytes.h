// Byte strings, and a reader that never passes their end.

#ifndef ISOSIGN_CORE_BASE_BYTES_H_
#define ISOSIGN_CORE_BASE_BYTES_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace isosign {

using Bytes = std::vector<uint8_t>;
using ByteView = std::span<const uint8_t>;

inline ByteView AsBytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}
inline Bytes ToBytes(ByteView bytes) { return {bytes.begin(), bytes.end()}; }
inline Bytes ToBytes(std::string_view text) { return ToBytes(AsBytes(text)); }
inline std::string ToString(ByteView bytes) {
  return {bytes.begin(), bytes.end()};
}

std::string Hex(ByteView bytes);

void Append(Bytes& out, ByteView tail);

// Bit `index` of a little-endian string.
inline unsigned BitAt(ByteView bytes, size_t index) {
  return (bytes[index / 8] >> (index % 8)) & 1;
}

class ByteReader {
 public:
  explicit ByteReader(ByteView bytes) : rest_(bytes) {}

  // The next `size` bytes, or nothing if fewer are left.
  std::optional<ByteView> Take(size_t size);
  size_t remaining() const { return rest_.size(); }

 private:
  ByteView rest_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_BASE_BYTES_H_
