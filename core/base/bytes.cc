#include "core/base/bytes.h"

#include "absl/strings/escaping.h"

namespace isosign {

std::string Hex(ByteView bytes) {
  return absl::BytesToHexString(ToString(bytes));
}

void Append(Bytes& out, ByteView tail) {
  out.insert(out.end(), tail.begin(), tail.end());
}

std::optional<ByteView> ByteReader::Take(size_t size) {
  if (size > rest_.size()) return std::nullopt;
  const ByteView head = rest_.first(size);
  rest_ = rest_.subspan(size);
  return head;
}

}  // namespace isosign
