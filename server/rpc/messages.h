// The parts that several requests and replies have in common.

#ifndef ISOSIGN_SERVER_RPC_MESSAGES_H_
#define ISOSIGN_SERVER_RPC_MESSAGES_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/schemes/statement.h"
#include "isosign/v1/algorithm.pb.h"
#include "isosign/v1/signer_service.pb.h"

namespace isosign::server {

v1::SecurityStatus SecurityStatusOf(const AlgorithmInfo& algorithm);

template <class Reply>
void SetAlgorithm(const AlgorithmInfo& algorithm, Reply& reply) {
  reply.set_algorithm(algorithm.name);
  reply.set_security_status(SecurityStatusOf(algorithm));
}

// `message` is null if the request has none.
absl::StatusOr<Statement> MakeStatement(const AlgorithmInfo& algorithm,
                                        const std::string* message,
                                        const v1::Digest& digest,
                                        const std::string& context);

// This may hash 4 MiB, so call it in a task.
template <class Request>
absl::StatusOr<Statement> StatementOf(const AlgorithmInfo& algorithm,
                                      const Request& request) {
  return MakeStatement(algorithm,
                       request.has_message() ? &request.message() : nullptr,
                       request.digest(), request.context());
}

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_RPC_MESSAGES_H_
