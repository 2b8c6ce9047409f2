// Provides plain SHAKE256, with no framing, for formats that others have
// specified. Our own schemes use Xof, in hash.h.

#ifndef ISOSIGN_CORE_BASE_SHAKE_H_
#define ISOSIGN_CORE_BASE_SHAKE_H_

#include <cstdint>
#include <initializer_list>
#include <span>

#include "core/base/bytes.h"

namespace isosign {

// Fills `out` with the hash of the concatenation of `pieces`.
void Shake256(std::initializer_list<ByteView> pieces, std::span<uint8_t> out);

}  // namespace isosign

#endif  // ISOSIGN_CORE_BASE_SHAKE_H_
