// Protobuf messages from outside. Two bytes on the wire can become a hundred in
// memory, as an empty item or an unknown field, so fields are counted first.

#ifndef ISOSIGN_COMMON_WIRE_H_
#define ISOSIGN_COMMON_WIRE_H_

#include <google/protobuf/message.h>

#include <cstddef>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"

namespace isosign {

// The largest honest message, a page of a backup, has about 60,000.
inline constexpr size_t kMaxFields = 100'000;

// Parses `bytes`, and estimates the memory that `message` then takes.
// INVALID_ARGUMENT if they are malformed, or have too many fields at all
// depths.
absl::StatusOr<size_t> ParseBounded(ByteView bytes,
                                    google::protobuf::Message& message);

}  // namespace isosign

#endif  // ISOSIGN_COMMON_WIRE_H_
