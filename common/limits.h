// Defines the limits that the .proto files state, and that both sides must
// know.

#ifndef ISOSIGN_COMMON_LIMITS_H_
#define ISOSIGN_COMMON_LIMITS_H_

namespace isosign {

inline constexpr int kMaxBatchSize = 1000;
inline constexpr int kMaxListPageSize = 1000;
inline constexpr int kMaxBackupPageKeys = 256;
// The most bytes of "traceparent", and of "x-request-id", in an audit line.
inline constexpr int kMaxTraceIdSize = 128;

}  // namespace isosign

#endif  // ISOSIGN_COMMON_LIMITS_H_
