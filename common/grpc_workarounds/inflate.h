// Bounds the size to which a compressed request is inflated.
//
// gRPC inflates a compressed request whole before it checks its size, so 5 MiB
// can become 5 GiB. Its only setting for that is to refuse compression. So
// inflate.cc interposes zlib's `inflate`, which needs gRPC to link zlib
// dynamically.
//
// Needed by: gRPC 1.51. No version is known to bound the inflation.

#ifndef ISOSIGN_COMMON_GRPC_WORKAROUNDS_INFLATE_H_
#define ISOSIGN_COMMON_GRPC_WORKAROUNDS_INFLATE_H_

#include <cstddef>

namespace isosign {

// Makes every zlib stream in this process end once it has produced more than
// `size` bytes. gRPC then refuses the request as too large.
void LimitInflation(size_t size);

}  // namespace isosign

#endif  // ISOSIGN_COMMON_GRPC_WORKAROUNDS_INFLATE_H_
