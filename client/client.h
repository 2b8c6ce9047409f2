// The C++ client of isosignd. docs/calling.md has examples, and the .proto
// files document every field and error.

#ifndef ISOSIGN_CLIENT_CLIENT_H_
#define ISOSIGN_CLIENT_CLIENT_H_

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "client/options.h"
#include "client/pem.h"
#include "core/schemes/statement.h"
#include "isosign/v1/key_service.grpc.pb.h"
#include "isosign/v1/signer_service.grpc.pb.h"

namespace isosign {

// One connection to each address of the server's name, used in turn. Any number
// of threads may share a Client; separate Clients share no connection. Calls
// block, have a deadline, and are never retried once they reach a server.
class Client {
 public:
  // Checks the options and the TLS files. The first call connects.
  static absl::StatusOr<std::unique_ptr<Client>> Create(ClientOptions options);

  absl::StatusOr<v1::SignResponse> Sign(const v1::SignRequest& request,
                                        const CallOptions& call = {}) const;
  // An OK status is not a valid signature: look at the verdict, which is then
  // always VERDICT_VALID or VERDICT_INVALID.
  absl::StatusOr<v1::VerifyResponse> Verify(const v1::VerifyRequest& request,
                                            const CallOptions& call = {}) const;
  // Confirm and Disavow are in proof.h.

  // Newest first, and never empty.
  absl::StatusOr<std::vector<PublicKey>> GetPublicKeys(
      const v1::GetPublicKeyRequest& request,
      const CallOptions& call = {}) const;
  absl::StatusOr<v1::ListAlgorithmsResponse> ListAlgorithms(
      const CallOptions& call = {}) const;
  // As the server describes it, so this library need not have it. Two calls;
  // keep the result, since a key's algorithm never changes.
  absl::StatusOr<v1::Algorithm> GetAlgorithmOfKey(
      const std::string& key_name, const CallOptions& call = {}) const;

  absl::StatusOr<v1::Key> CreateKey(const v1::CreateKeyRequest& request,
                                    const CallOptions& call = {}) const;
  absl::StatusOr<v1::Key> GetKey(const std::string& key_name,
                                 const CallOptions& call = {}) const;
  absl::StatusOr<v1::Key> RotateKey(const v1::RotateKeyRequest& request,
                                    const CallOptions& call = {}) const;
  // Every page, with one call for each.
  absl::StatusOr<std::vector<v1::Key>> ListKeys(
      const CallOptions& call = {}) const;

  // Whether the server, which could be reached, says that it is serving.
  absl::StatusOr<bool> IsServing(const CallOptions& call = {}) const;

  // For asynchronous calls: give a CallContext to a stub's async() method.
  v1::SignerService::Stub& signer_stub() const { return *signer_; }
  v1::KeyService::Stub& key_stub() const { return *keys_; }

  // A call's status, with the cause of a failure to connect in plain words.
  absl::Status Explain(const grpc::Status& status) const;

  const ClientOptions& options() const { return options_; }

 private:
  Client(ClientOptions options, std::shared_ptr<grpc::Channel> channel);

  template <class Stub, class Request, class Response>
  absl::StatusOr<Response> Call(
      Stub& stub,
      grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                   Response*),
      const Request& request, const CallOptions& call) const;

  ClientOptions options_;
  std::shared_ptr<grpc::Channel> channel_;
  std::unique_ptr<v1::SignerService::Stub> signer_;
  std::unique_ptr<v1::KeyService::Stub> keys_;
};

// gRPC's context for one call, with its deadline set and its stop token heeded.
class CallContext {
 public:
  explicit CallContext(const Client& client, const CallOptions& call = {});

  grpc::ClientContext* get() { return &context_; }

 private:
  grpc::ClientContext context_;
  std::stop_callback<std::function<void()>> on_stop_;
};

// A status that this library does not know counts as broken.
Security ToSecurity(v1::SecurityStatus status);
AlgorithmInfo ToInfo(const v1::Algorithm& algorithm);

// Fills in the message or digest, and the context, of a SignRequest, a
// VerifyRequest or a ProofClaim. `statement` was made for `algorithm`.
template <class Request>
void SetStatement(const AlgorithmInfo& algorithm, const Statement& statement,
                  Request& request) {
  std::string data = ToString(statement.data());
  if (!algorithm.digest) {
    request.set_message(std::move(data));
  } else if (*algorithm.digest == DigestKind::kSha256) {
    request.mutable_digest()->set_sha256(std::move(data));
  } else {
    request.mutable_digest()->set_sha512(std::move(data));
  }
  request.set_context(ToString(statement.context()));
}

}  // namespace isosign

#endif  // ISOSIGN_CLIENT_CLIENT_H_
