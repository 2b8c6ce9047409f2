// gRPC 1.51 inflates a compressed request whole before it looks at its size, so
// 5 MiB can become 5 GiB. It has no setting for that but to refuse compression.

#ifndef ISOSIGN_SERVER_RPC_INFLATE_H_
#define ISOSIGN_SERVER_RPC_INFLATE_H_

#include <cstddef>

namespace isosign::server {

// From now on, every zlib stream in this process ends once it has given more
// than `size` bytes. gRPC then refuses the request as too large.
void LimitInflation(size_t size);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_RPC_INFLATE_H_
