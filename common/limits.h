// Defines the limits that the .proto files state, and that both sides must
// know.

#ifndef ISOSIGN_COMMON_LIMITS_H_
#define ISOSIGN_COMMON_LIMITS_H_

namespace isosign {

inline constexpr int kMaxBatchSize = 1000;
inline constexpr int kMaxListPageSize = 1000;
inline constexpr int kMaxBackupPageKeys = 256;

}  // namespace isosign

#endif  // ISOSIGN_COMMON_LIMITS_H_
