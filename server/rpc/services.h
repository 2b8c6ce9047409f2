// The API's three services: which handler and permission each RPC has.

#ifndef ISOSIGN_SERVER_RPC_SERVICES_H_
#define ISOSIGN_SERVER_RPC_SERVICES_H_

#include <grpcpp/grpcpp.h>

#include <map>
#include <memory>
#include <string>

#include "server/rpc/call.h"

namespace isosign::server {

// By their full names.
using Services = std::map<std::string, std::unique_ptr<grpc::Service>>;

Services MakeServices(const Resources& resources);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_RPC_SERVICES_H_
