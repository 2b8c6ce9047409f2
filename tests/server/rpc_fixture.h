// Calls a TestServer through the generated stubs alone.

#ifndef ISOSIGN_TESTS_SERVER_RPC_FIXTURE_H_
#define ISOSIGN_TESTS_SERVER_RPC_FIXTURE_H_

#include <gmock/gmock.h>
#include <grpcpp/create_channel.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "isosign/v1/key_service.grpc.pb.h"
#include "isosign/v1/signer_service.grpc.pb.h"
#include "tests/server/test_server.h"

namespace isosign::server {

using Code = absl::StatusCode;
using Keys = v1::KeyService::Stub;
using Signing = v1::SignerService::Stub;

inline absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<Code>(status.error_code()), status.error_message()};
}

inline absl::Status StatusOf(const absl::Status& status) { return status; }
template <class T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

MATCHER_P2(Fails, code, text, "") {
  const absl::Status status = StatusOf(arg);
  *result_listener << status;
  return status.code() == code &&
         status.message().find(text) != absl::string_view::npos;
}

template <class Stub, class Request, class Response>
absl::StatusOr<Response> Invoke(
    Stub& stub,
    grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                 Response*),
    const Request& request) {
  grpc::ClientContext context;
  Response response;
  const grpc::Status status = (stub.*method)(&context, request, &response);
  if (!status.ok()) return FromGrpc(status);
  return response;
}

inline v1::SignRequest SignRequest(const std::string& key,
                                   const std::string& message) {
  v1::SignRequest request;
  request.set_key_name(key);
  request.set_message(message);
  return request;
}

inline v1::VerifyRequest VerifyRequest(const std::string& key,
                                       const std::string& message,
                                       const std::string& signature) {
  v1::VerifyRequest request;
  request.set_key_name(key);
  request.set_message(message);
  request.set_signature(signature);
  return request;
}

class RpcTest : public testing::Test {
 protected:
  RpcTest() { Connect(); }

  void Connect() {
    const auto channel = grpc::CreateChannel(
        server_.address(), grpc::InsecureChannelCredentials());
    keys_ = v1::KeyService::NewStub(channel);
    signing_ = v1::SignerService::NewStub(channel);
  }

  void Restart(const TestServer::Change& change = nullptr) {
    ASSERT_EQ(server_.Restart(change), absl::OkStatus());
    Connect();
  }

  absl::StatusOr<v1::CreateKeyResponse> Create(const std::string& name,
                                               const std::string& algorithm) {
    v1::CreateKeyRequest request;
    request.set_key_name(name);
    request.set_algorithm(algorithm);
    return Invoke(*keys_, &Keys::CreateKey, request);
  }

  absl::StatusOr<v1::RotateKeyResponse> Rotate(const std::string& name,
                                               uint32_t expected_version = 0) {
    v1::RotateKeyRequest request;
    request.set_key_name(name);
    request.set_expected_version(expected_version);
    return Invoke(*keys_, &Keys::RotateKey, request);
  }

  absl::StatusOr<v1::GetPublicKeyResponse> PublicKeys(const std::string& name,
                                                      uint32_t version,
                                                      bool all = false) {
    v1::GetPublicKeyRequest request;
    request.set_key_name(name);
    request.set_key_version(version);
    request.set_all_versions(all);
    return Invoke(*signing_, &Signing::GetPublicKey, request);
  }

  std::string PublicKey(const std::string& name, uint32_t version = 0) {
    return PublicKeys(name, version).value().public_keys(0).public_key();
  }

  absl::StatusOr<v1::SignResponse> Sign(const v1::SignRequest& request) {
    return Invoke(*signing_, &Signing::Sign, request);
  }

  std::string Signature(const std::string& key, const std::string& message) {
    return Sign(SignRequest(key, message)).value().signature();
  }

  absl::StatusOr<v1::VerifyResponse> Verify(const v1::VerifyRequest& request) {
    return Invoke(*signing_, &Signing::Verify, request);
  }

  TestServer server_;
  std::unique_ptr<Keys> keys_;
  std::unique_ptr<Signing> signing_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_TESTS_SERVER_RPC_FIXTURE_H_
