// Signs or verifies any number of items in few calls, with a result for each.

#ifndef ISOSIGN_CLIENT_BATCH_H_
#define ISOSIGN_CLIENT_BATCH_H_

#include <cstddef>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "client/client.h"
#include "common/limits.h"

namespace isosign {

// The most that one RPC carries. Anything more is split over several.
inline constexpr size_t kMaxBatchItems = kMaxBatchSize;
inline constexpr size_t kMaxBatchBytes = 4 << 20;

// Each result is what Client::Sign or Client::Verify would give, in the order
// of the requests. Only the items that failed, or that the server had no time
// for, are sent again. A result is kept whatever happens to later calls. The
// deadline and the time for retries start afresh whenever some item gets its
// result.
std::vector<absl::StatusOr<v1::SignResponse>> BatchSign(
    const Client& client, std::span<const v1::SignRequest> requests,
    const CallOptions& call = {});
std::vector<absl::StatusOr<v1::VerifyResponse>> BatchVerify(
    const Client& client, std::span<const v1::VerifyRequest> requests,
    const CallOptions& call = {});

}  // namespace isosign

#endif  // ISOSIGN_CLIENT_BATCH_H_
