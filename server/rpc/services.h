// Registers the handler of each RPC in the API's three services.

#ifndef ISOSIGN_SERVER_RPC_SERVICES_H_
#define ISOSIGN_SERVER_RPC_SERVICES_H_

#include <memory>
#include <vector>

#include "common/grpc_workarounds/raw_service.h"
#include "server/call/resources.h"
#include "server/rpc/stream.h"

namespace isosign::server {

using Services = std::vector<std::unique_ptr<RawService>>;

// Returns the three services. Both arguments must outlive them.
Services MakeServices(const Resources& resources, const Transport& transport);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_RPC_SERVICES_H_
