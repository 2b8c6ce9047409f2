// The parts that several requests and replies have in common.

#ifndef ISOSIGN_SERVER_HANDLERS_MESSAGES_H_
#define ISOSIGN_SERVER_HANDLERS_MESSAGES_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/schemes/registry.h"
#include "core/schemes/statement.h"
#include "isosign/v1/algorithm.pb.h"
#include "isosign/v1/key_service.pb.h"
#include "isosign/v1/signer_service.pb.h"
#include "server/call/call.h"

namespace isosign::server {

v1::SecurityStatus SecurityStatusOf(const AlgorithmInfo& algorithm);

template <class Reply>
void SetAlgorithm(const AlgorithmInfo& algorithm, Reply& reply) {
  reply.set_algorithm(algorithm.name);
  reply.set_security_status(SecurityStatusOf(algorithm));
}

// The same for an algorithm that this server may lack. Its status is left
// unspecified if even the name is unknown.
template <class Reply>
void SetAlgorithmByName(const std::string& name, Reply& reply) {
  reply.set_algorithm(name);
  if (const AlgorithmInfo* known = FindAlgorithmInfo(name))
    SetAlgorithm(*known, reply);
}

void SetTime(absl::Time time, google::protobuf::Timestamp& out);
absl::Time TimeOf(const google::protobuf::Timestamp& time);

// The state and the times of a version.
template <class Entry>
void SetLifecycle(const StoredVersion& version, Entry& entry) {
  SetTime(version.created, *entry.mutable_create_time());
  entry.set_state(static_cast<v1::VersionState>(version.state));
  if (version.destroy_time != absl::UnixEpoch()) {
    SetTime(version.destroy_time, *entry.mutable_destroy_time());
  }
}

// A key without its versions, and with them.
void Summarize(const StoredKey& key, v1::Key& out);
void Describe(const Key& key, v1::Key& out);

// A token is the last name of its page, so keys made meanwhile move nothing.
absl::Status CheckPageToken(const std::string& token);

// `message` is null if the request has none. The digest and the context go into
// the call's audit entry.
absl::StatusOr<Statement> MakeStatement(Call& call,
                                        const AlgorithmInfo& algorithm,
                                        const std::string* message,
                                        const v1::Digest& digest,
                                        const std::string& context);

// This may hash 4 MiB, so call it in a task.
template <class Request>
absl::StatusOr<Statement> StatementOf(Call& call,
                                      const AlgorithmInfo& algorithm,
                                      const Request& request) {
  return MakeStatement(call, algorithm,
                       request.has_message() ? &request.message() : nullptr,
                       request.digest(), request.context());
}

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_HANDLERS_MESSAGES_H_
