#include <valgrind/memcheck.h>

#include <algorithm>

#include "core/base/declassify.h"
#include "tests/constant_time/marks.h"

namespace isosign {

void Declassify(const void* data, size_t size) {
  VALGRIND_MAKE_MEM_DEFINED(data, size);
}

void testing::MarkSecret(ByteView bytes) {
  VALGRIND_MAKE_MEM_UNDEFINED(bytes.data(), bytes.size());
}

bool testing::IsSecret(ByteView bytes) {
  Bytes marks(bytes.size());
  return VALGRIND_GET_VBITS(bytes.data(), marks.data(), bytes.size()) == 1 &&
         std::ranges::any_of(marks, [](uint8_t bits) { return bits != 0; });
}

}  // namespace isosign
