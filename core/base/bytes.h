// Defines the types for byte strings, and a reader that never reads past the
// end of one.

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

// Returns a view of the bytes of `text`, without copying them.
inline ByteView AsBytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}
inline Bytes ToBytes(ByteView bytes) { return {bytes.begin(), bytes.end()}; }
inline Bytes ToBytes(std::string_view text) { return ToBytes(AsBytes(text)); }
inline std::string ToString(ByteView bytes) {
  return {bytes.begin(), bytes.end()};
}

// Returns the bytes as lowercase hexadecimal digits.
std::string Hex(ByteView bytes);

void Append(Bytes& out, ByteView tail);

// Returns bit `index` of a little-endian byte string.
inline unsigned BitAt(ByteView bytes, size_t index) {
  return (bytes[index / 8] >> (index % 8)) & 1;
}

// Reads a byte string in pieces, from front to back. It does not own the bytes.
class ByteReader {
 public:
  explicit ByteReader(ByteView bytes) : rest_(bytes) {}

  // Consumes and returns the next `size` bytes. If fewer are left, it returns
  // nullopt and consumes nothing.
  std::optional<ByteView> Take(size_t size);
  size_t remaining() const { return rest_.size(); }

 private:
  ByteView rest_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_BASE_BYTES_H_
