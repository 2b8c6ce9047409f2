#include "client/client.h"

#include <grpcpp/channel.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/connection.h"
#include "core/base/status_macros.h"
#include "grpc/health/v1/health.grpc.pb.h"

namespace isosign {
namespace {

template <class Response>
absl::StatusOr<v1::Key> KeyOf(absl::StatusOr<Response> response) {
  if (!response.ok()) return response.status();
  return std::move(*response->mutable_key());
}

}  // namespace

absl::StatusOr<std::unique_ptr<Client>> Client::Create(ClientOptions options) {
  ISOSIGN_ASSIGN_OR_RETURN(auto channel, OpenChannel(options));
  return std::unique_ptr<Client>(
      new Client(std::move(options), std::move(channel)));
}

Client::Client(ClientOptions options, std::shared_ptr<grpc::Channel> channel)
    : options_(std::move(options)),
      channel_(std::move(channel)),
      signer_(v1::SignerService::NewStub(channel_)),
      keys_(v1::KeyService::NewStub(channel_)) {}

template <class Stub, class Request, class Response>
absl::StatusOr<Response> Client::Call(
    Stub& stub,
    grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                 Response*),
    const Request& request, const CallOptions& call) const {
  CallContext context(*this, call);
  Response response;
  ISOSIGN_RETURN_IF_ERROR(
      Explain((stub.*method)(context.get(), request, &response)));
  return response;
}

absl::StatusOr<v1::SignResponse> Client::Sign(const v1::SignRequest& request,
                                              const CallOptions& call) const {
  return Call(*signer_, &v1::SignerService::Stub::Sign, request, call);
}

absl::StatusOr<v1::VerifyResponse> Client::Verify(
    const v1::VerifyRequest& request, const CallOptions& call) const {
  auto response =
      Call(*signer_, &v1::SignerService::Stub::Verify, request, call);
  if (response.ok() && response->verdict() != v1::VERDICT_VALID &&
      response->verdict() != v1::VERDICT_INVALID) {
    return absl::InternalError("the server's reply holds no verdict");
  }
  return response;
}

absl::StatusOr<std::vector<PublicKey>> Client::GetPublicKeys(
    const v1::GetPublicKeyRequest& request, const CallOptions& call) const {
  ISOSIGN_ASSIGN_OR_RETURN(
      const v1::GetPublicKeyResponse response,
      Call(*signer_, &v1::SignerService::Stub::GetPublicKey, request, call));
  std::vector<PublicKey> keys;
  for (const v1::PublicKey& key : response.public_keys()) {
    keys.push_back({.key_name = request.key_name(),
                    .version = key.key_version(),
                    .encoded = ToBytes(key.public_key())});
  }
  if (keys.empty()) {
    return absl::InternalError("the server's reply holds no public key");
  }
  std::ranges::sort(keys, std::greater(), &PublicKey::version);
  return keys;
}

absl::StatusOr<v1::ListAlgorithmsResponse> Client::ListAlgorithms(
    const CallOptions& call) const {
  return Call(*signer_, &v1::SignerService::Stub::ListAlgorithms,
              v1::ListAlgorithmsRequest(), call);
}

absl::StatusOr<v1::Algorithm> Client::GetAlgorithmOfKey(
    const std::string& key_name, const CallOptions& call) const {
  v1::GetPublicKeyRequest request;
  request.set_key_name(key_name);
  ISOSIGN_ASSIGN_OR_RETURN(
      const v1::GetPublicKeyResponse key,
      Call(*signer_, &v1::SignerService::Stub::GetPublicKey, request, call));
  ISOSIGN_ASSIGN_OR_RETURN(const auto listed, ListAlgorithms(call));
  for (const v1::Algorithm& algorithm : listed.algorithms()) {
    if (algorithm.name() == key.algorithm()) return algorithm;
  }
  return absl::UnimplementedError(absl::StrCat(
      "the server does not have this key's algorithm, ", key.algorithm()));
}

absl::StatusOr<v1::Key> Client::CreateKey(const v1::CreateKeyRequest& request,
                                          const CallOptions& call) const {
  return KeyOf(Call(*keys_, &v1::KeyService::Stub::CreateKey, request, call));
}

absl::StatusOr<v1::Key> Client::GetKey(const std::string& key_name,
                                       const CallOptions& call) const {
  v1::GetKeyRequest request;
  request.set_key_name(key_name);
  return KeyOf(Call(*keys_, &v1::KeyService::Stub::GetKey, request, call));
}

absl::StatusOr<v1::Key> Client::RotateKey(const v1::RotateKeyRequest& request,
                                          const CallOptions& call) const {
  return KeyOf(Call(*keys_, &v1::KeyService::Stub::RotateKey, request, call));
}

absl::StatusOr<std::vector<v1::Key>> Client::ListKeys(
    const CallOptions& call) const {
  std::vector<v1::Key> keys;
  v1::ListKeysRequest request;
  while (true) {
    ISOSIGN_ASSIGN_OR_RETURN(
        const v1::ListKeysResponse page,
        Call(*keys_, &v1::KeyService::Stub::ListKeys, request, call));
    keys.insert(keys.end(), page.keys().begin(), page.keys().end());
    if (page.next_page_token().empty()) return keys;
    if (page.next_page_token() == request.page_token()) {
      return absl::InternalError("the server repeats a page of keys");
    }
    request.set_page_token(page.next_page_token());
  }
}

absl::StatusOr<bool> Client::IsServing(const CallOptions& call) const {
  namespace health = grpc::health::v1;
  health::Health::Stub stub(channel_);
  ISOSIGN_ASSIGN_OR_RETURN(const health::HealthCheckResponse response,
                           Call(stub, &health::Health::Stub::Check,
                                health::HealthCheckRequest(), call));
  return response.status() == health::HealthCheckResponse::SERVING;
}

absl::Status Client::Explain(const grpc::Status& status) const {
  const std::string& message = status.error_message();
  if (status.error_code() == grpc::StatusCode::DEADLINE_EXCEEDED &&
      absl::EqualsIgnoreCase(message, "deadline exceeded")) {
    return absl::DeadlineExceededError(
        absl::StrCat(options_.server, " did not answer before the deadline"));
  }
  // On a channel that is ready, this code is the server's own word.
  if (status.error_code() != grpc::StatusCode::UNAVAILABLE ||
      channel_->GetState(/*try_to_connect=*/false) == GRPC_CHANNEL_READY) {
    const auto code = static_cast<absl::StatusCode>(status.error_code());
    if (status.ok() || !message.empty()) return {code, message};
    return {code, "the call ended with " + absl::StatusCodeToString(code)};
  }
  return absl::UnavailableError(
      absl::StrCat("cannot reach ", options_.server, ": ",
                   CauseOfFailure(options_, message)));
}

CallContext::CallContext(const Client& client, const CallOptions& call)
    : on_stop_(call.stop, [this] { context_.TryCancel(); }) {
  // The bound keeps an endless timeout from overflowing the clock.
  const auto timeout = std::min<std::chrono::duration<double>>(
      call.timeout.value_or(client.options().timeout), std::chrono::years(1));
  context_.set_deadline(std::chrono::system_clock::now() +
                        std::chrono::ceil<std::chrono::milliseconds>(timeout));
}

Security ToSecurity(v1::SecurityStatus status) {
  switch (status) {
    case v1::SECURITY_STATUS_STANDARD:
      return Security::kStandard;
    case v1::SECURITY_STATUS_EXPERIMENTAL:
      return Security::kExperimental;
    default:
      return Security::kBroken;
  }
}

AlgorithmInfo ToInfo(const v1::Algorithm& algorithm) {
  AlgorithmInfo info{
      .name = algorithm.name(),
      .kind = algorithm.kind() == v1::ALGORITHM_KIND_UNDENIABLE
                  ? Kind::kUndeniable
                  : Kind::kSignature,
      .security = ToSecurity(algorithm.security_status()),
      .security_note = algorithm.security_note(),
      .binds_context = algorithm.binds_context(),
      .max_public_key_size = algorithm.max_public_key_size(),
      .max_signature_size = algorithm.max_signature_size(),
  };
  for (const DigestKind kind : {DigestKind::kSha256, DigestKind::kSha512}) {
    if (std::ranges::count(algorithm.digests(), DigestName(kind)) != 0) {
      info.digest = kind;
    }
  }
  return info;
}

}  // namespace isosign
