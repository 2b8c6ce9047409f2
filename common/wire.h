// Parses untrusted protobuf messages with bounded memory. Two bytes on the wire
// can become a hundred in memory, as an empty item or an unknown field, so
// fields are counted first.

#ifndef ISOSIGN_COMMON_WIRE_H_
#define ISOSIGN_COMMON_WIRE_H_

#include <google/protobuf/message.h>

#include <cstddef>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"

namespace isosign {

// The most fields that a message may have. The largest valid message, a page of
// a backup, has about 60,000.
inline constexpr size_t kMaxFields = 100'000;

// Parses `bytes`, and returns an estimate of the memory that `message` then
// takes. Fails with INVALID_ARGUMENT if they are malformed, or have too many
// fields, counting nested ones.
absl::StatusOr<size_t> ParseBounded(ByteView bytes,
                                    google::protobuf::Message& message);

}  // namespace isosign

#endif  // ISOSIGN_COMMON_WIRE_H_
