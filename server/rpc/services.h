// The API's three services: which handler and permission each RPC has.

#ifndef ISOSIGN_SERVER_RPC_SERVICES_H_
#define ISOSIGN_SERVER_RPC_SERVICES_H_

#include <memory>
#include <vector>

#include "common/grpc_workarounds/raw_service.h"
#include "server/call/resources.h"
#include "server/rpc/stream.h"

namespace isosign::server {

using Services = std::vector<std::unique_ptr<RawService>>;

// Both arguments must outlive the services.
Services MakeServices(const Resources& resources, const Transport& transport);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_RPC_SERVICES_H_
