// Implements gRPC's reflection protocol, for tools such as grpcurl. The
// library's own service is not used, because it takes a thread for each stream,
// and the memory of the streams that wait for one could not be counted.

#ifndef ISOSIGN_SERVER_RPC_REFLECTION_H_
#define ISOSIGN_SERVER_RPC_REFLECTION_H_

#include <memory>
#include <set>
#include <string>

#include "common/grpc_workarounds/raw_service.h"
#include "server/rpc/stream.h"

namespace isosign::server {

// Returns a service that describes `services` and itself. `transport` must
// outlive it.
std::unique_ptr<RawService> MakeReflectionService(
    std::set<std::string> services, const Transport& transport);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_RPC_REFLECTION_H_
