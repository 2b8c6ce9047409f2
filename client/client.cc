#include "client/client.h"

#include <grpcpp/channel.h>

#include <algorithm>
#include <chrono>
#include <type_traits>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/grpc_workarounds/error_text.h"
#include "common/grpc_workarounds/poller.h"
#include "common/limits.h"
#include "core/base/status_macros.h"
#include "core/formats/key_wrap.h"
#include "core/formats/private_key_file.h"
#include "grpc/health/v1/health.grpc.pb.h"

namespace isosign {
namespace {

using SignerStub = v1::SignerService::Stub;
using KeyStub = v1::KeyService::Stub;
using StoreStub = v1::StoreService::Stub;

template <class Response>
absl::StatusOr<v1::Key> KeyOf(absl::StatusOr<Response> response) {
  if (!response.ok()) return response.status();
  return std::move(*response->mutable_key());
}

// As in gRPC's own retries, a hint that is negative or no number means "do
// not".
absl::Status WithHintOf(const grpc::ClientContext& context,
                        const absl::Status& refusal) {
  const auto& trailers = context.GetServerTrailingMetadata();
  const auto hint = trailers.find("grpc-retry-pushback-ms");
  uint32_t count = 0;
  if (hint == trailers.end() ||
      !absl::SimpleAtoi({hint->second.data(), hint->second.size()}, &count)) {
    return refusal;
  }
  return WithRetryHint(refusal, std::chrono::milliseconds(count));
}

template <class Request, class Response>
absl::StatusOr<Response> RequireFormatEcho(const Request& request,
                                           absl::StatusOr<Response> reply) {
  if (!reply.ok() || reply->signature_format() == request.signature_format()) {
    return reply;
  }
  return absl::UnimplementedError(
      "the server is too old to take a signature format, and ignored it");
}

// gRPC ends the process if metadata is not printable ASCII, so it is escaped.
void AddTraceId(grpc::ClientContext& context, const char* name,
                const std::string& value) {
  if (value.empty()) return;
  context.AddMetadata(name, absl::CHexEscape(value).substr(0, kMaxTraceIdSize));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Client>> Client::Create(ClientOptions options) {
  ISOSIGN_ASSIGN_OR_RETURN(Channels channels, OpenChannels(options));
  return std::unique_ptr<Client>(
      new Client(std::move(options), std::move(channels)));
}

Client::Client(ClientOptions options, Channels channels)
    : options_(std::move(options)),
      channels_(std::move(channels)),
      poller_(SharedPoller()),
      serving_(channels_.serving),
      any_(channels_.any) {}

Client::Stubs::Stubs(const std::shared_ptr<grpc::Channel>& channel)
    : signer(channel), keys(channel), store(channel) {}

// While no replica is serving, any will do: it can say what is wrong, and can
// still answer what needs no key store.
absl::Status Client::CheckRequestSize(size_t size) {
  constexpr size_t kMaxSentSize = 64 << 20;
  if (size <= kMaxSentSize) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("the request has ", size,
                   " bytes, and was not sent; a message has at "
                   "most ",
                   kMaxMessageSize >> 20, " MiB"));
}

Client::Stubs& Client::stubs() const {
  return channels_.serving->GetState(/*try_to_connect=*/false) ==
                 GRPC_CHANNEL_TRANSIENT_FAILURE
             ? any_
             : serving_;
}

template <class Stub, class Request, class Response>
absl::StatusOr<Response> Client::Call(Stub Stubs::* stub,
                                      Method<Stub, Request, Response> method,
                                      const Request& request,
                                      const CallOptions& call) const {
  return Retries(options_, call).Run([&](const CallOptions& attempt) {
    Stubs& chosen = stubs();
    absl::StatusOr<Response> reply =
        CallOnce(chosen.*stub, method, request, attempt);
    // The first call is the one that finds out that no replica is serving. The
    // store's calls are safe to repeat, and may be what puts that right.
    if (std::is_same_v<Stub, StoreStub> &&
        absl::IsUnavailable(reply.status()) && &stubs() != &chosen) {
      return CallOnce(stubs().*stub, method, request, attempt);
    }
    return reply;
  });
}

template <class Request, class Response>
absl::StatusOr<v1::Key> Client::AddVersion(
    Method<KeyStub, Request, Response> method, const Request& request,
    const CallOptions& call, Repeat repeat) const {
  Retries retries(options_, call, repeat);
  auto key = KeyOf(retries.Run([&](const CallOptions& attempt) {
    return CallOnce(key_stub(), method, request, attempt);
  }));
  if (key.ok() || !retries.in_doubt()) return key;
  return absl::Status(
      key.status().code(),
      absl::StrCat(key.status().message(),
                   "; an attempt that failed may have made the change"));
}

template <class Request, class Response>
absl::StatusOr<v1::Key> Client::ChangeState(
    Method<KeyStub, Request, Response> method, const std::string& key_name,
    uint32_t version, const CallOptions& call) const {
  Request request;
  request.set_key_name(key_name);
  request.set_key_version(version);
  return KeyOf(Call(&Stubs::keys, method, request, call));
}

absl::StatusOr<v1::SignResponse> Client::Sign(const v1::SignRequest& request,
                                              const CallOptions& call) const {
  return RequireFormatFor(
      request, Call(&Stubs::signer, &SignerStub::Sign, request, call));
}

absl::StatusOr<v1::VerifyResponse> Client::Verify(
    const v1::VerifyRequest& request, const CallOptions& call) const {
  return RequireVerdictFor(
      request, Call(&Stubs::signer, &SignerStub::Verify, request, call));
}

absl::StatusOr<v1::GetPublicKeyResponse> Client::GetPublicKey(
    const v1::GetPublicKeyRequest& request, const CallOptions& call) const {
  auto reply = Call(&Stubs::signer, &SignerStub::GetPublicKey, request, call);
  if (reply.ok() && reply->public_keys().empty()) {
    return absl::InternalError("the server's reply holds no public key");
  }
  return reply;
}

absl::StatusOr<std::vector<PublicKey>> Client::GetPublicKeys(
    const v1::GetPublicKeyRequest& request, const CallOptions& call) const {
  ISOSIGN_ASSIGN_OR_RETURN(const auto reply, GetPublicKey(request, call));
  return PublicKeysOf(request.key_name(), reply);
}

absl::StatusOr<v1::ListAlgorithmsResponse> Client::ListAlgorithms(
    const CallOptions& call) const {
  return Call(&Stubs::signer, &SignerStub::ListAlgorithms,
              v1::ListAlgorithmsRequest(), call);
}

absl::StatusOr<v1::Algorithm> Client::GetAlgorithmOfKey(
    const std::string& key_name, const CallOptions& call) const {
  // GetPublicKey would fail while the current version is out of use.
  ISOSIGN_ASSIGN_OR_RETURN(const v1::Key key, GetKey(key_name, call));
  ISOSIGN_ASSIGN_OR_RETURN(const auto listed, ListAlgorithms(call));
  for (const v1::Algorithm& algorithm : listed.algorithms()) {
    if (algorithm.name() == key.algorithm()) return algorithm;
  }
  return absl::UnimplementedError(absl::StrCat(
      "the server does not have this key's algorithm, ", key.algorithm(),
      key.algorithm().starts_with("ml-dsa-")
          ? ", which needs OpenSSL 3.5 or later"
          : ""));
}

absl::StatusOr<v1::Key> Client::CreateKey(const v1::CreateKeyRequest& request,
                                          const CallOptions& call) const {
  // A name is taken only once, so a repeat cannot make a second key.
  ISOSIGN_ASSIGN_OR_RETURN(v1::Key key, AddVersion(&KeyStub::CreateKey, request,
                                                   call, Repeat::kAlways));
  const bool asks_for_schedule =
      request.rotation_schedule().period().ByteSizeLong() != 0;
  if (key.labels_size() == request.labels_size() &&
      key.has_rotation_schedule() == asks_for_schedule) {
    return key;
  }
  return absl::UnimplementedError(
      "the server is too old for labels and schedules, and has made the key "
      "without them");
}

absl::StatusOr<v1::Key> Client::ImportKey(const std::string& key_name,
                                          const std::string& algorithm,
                                          const Secret& key_file,
                                          const CallOptions& call) const {
  // This finds most mistakes before anything is sent, and leaves out whatever
  // else a PEM file holds.
  ISOSIGN_ASSIGN_OR_RETURN(const Secret private_key,
                           DecodePrivateKeyFile(key_file));
  v1::GetWrappingKeyRequest first;
  first.set_key_name(key_name);
  ISOSIGN_ASSIGN_OR_RETURN(
      const v1::GetWrappingKeyResponse wrapping,
      Call(&Stubs::keys, &KeyStub::GetWrappingKey, first, call));
  ISOSIGN_ASSIGN_OR_RETURN(
      const Bytes wrapped,
      WrapPrivateKey(AsBytes(wrapping.public_key()), private_key));
  v1::ImportKeyRequest request;
  request.set_key_name(key_name);
  request.set_algorithm(algorithm);
  request.set_wrapping_key_fingerprint(wrapping.fingerprint());
  request.set_wrapped_key(ToString(wrapped));
  // The store takes a key pair only once, so a repeat cannot add it twice.
  return AddVersion(&KeyStub::ImportKey, request, call, Repeat::kAlways);
}

absl::StatusOr<v1::Key> Client::UpdateKey(const v1::UpdateKeyRequest& request,
                                          const CallOptions& call) const {
  return KeyOf(Call(&Stubs::keys, &KeyStub::UpdateKey, request, call));
}

absl::StatusOr<v1::Key> Client::DestroyKey(const std::string& key_name,
                                           const CallOptions& call) const {
  v1::DestroyKeyRequest request;
  request.set_key_name(key_name);
  return KeyOf(Call(&Stubs::keys, &KeyStub::DestroyKey, request, call));
}

absl::StatusOr<v1::Key> Client::GetKey(const std::string& key_name,
                                       const CallOptions& call) const {
  v1::GetKeyRequest request;
  request.set_key_name(key_name);
  return KeyOf(Call(&Stubs::keys, &KeyStub::GetKey, request, call));
}

absl::StatusOr<v1::Key> Client::RotateKey(const v1::RotateKeyRequest& request,
                                          const CallOptions& call) const {
  return AddVersion(&KeyStub::RotateKey, request, call,
                    request.expected_version() != 0
                        ? Repeat::kAlways
                        : Repeat::kIfNothingWasDone);
}

absl::StatusOr<v1::StageKeyVersionResponse> Client::StageKeyVersion(
    const v1::StageKeyVersionRequest& request, const CallOptions& call) const {
  return Call(&Stubs::keys, &KeyStub::StageKeyVersion, request, call);
}

absl::StatusOr<v1::Key> Client::PromoteKeyVersion(
    const std::string& key_name, uint32_t version,
    const CallOptions& call) const {
  return ChangeState(&KeyStub::PromoteKeyVersion, key_name, version, call);
}

absl::StatusOr<v1::Key> Client::RetireKeyVersion(
    const std::string& key_name, uint32_t version,
    const CallOptions& call) const {
  return ChangeState(&KeyStub::RetireKeyVersion, key_name, version, call);
}

absl::StatusOr<v1::Key> Client::DisableKeyVersion(
    const std::string& key_name, uint32_t version,
    const CallOptions& call) const {
  return ChangeState(&KeyStub::DisableKeyVersion, key_name, version, call);
}

absl::StatusOr<v1::Key> Client::EnableKeyVersion(
    const std::string& key_name, uint32_t version,
    const CallOptions& call) const {
  return ChangeState(&KeyStub::EnableKeyVersion, key_name, version, call);
}

absl::StatusOr<v1::Key> Client::DestroyKeyVersion(
    const std::string& key_name, uint32_t version,
    const CallOptions& call) const {
  return ChangeState(&KeyStub::DestroyKeyVersion, key_name, version, call);
}

absl::StatusOr<v1::Key> Client::CancelDestruction(
    const std::string& key_name, uint32_t version,
    const CallOptions& call) const {
  return ChangeState(&KeyStub::CancelDestruction, key_name, version, call);
}

absl::StatusOr<v1::ListKeysResponse> Client::ListKeysPage(
    const v1::ListKeysRequest& request, const CallOptions& call) const {
  auto page = Call(&Stubs::keys, &KeyStub::ListKeys, request, call);
  if (!page.ok() || (page->prefix() == request.prefix() &&
                     page->labels_size() == request.labels_size())) {
    return page;
  }
  return absl::UnimplementedError(
      "the server is too old to filter keys, and ignored the filter");
}

absl::StatusOr<std::vector<v1::Key>> Client::ListKeys(
    const CallOptions& call) const {
  return FindKeys({}, call);
}

absl::StatusOr<std::vector<v1::Key>> Client::FindKeys(
    v1::ListKeysRequest request, const CallOptions& call) const {
  std::vector<v1::Key> keys;
  request.set_page_size(kMaxListPageSize);
  do {
    ISOSIGN_ASSIGN_OR_RETURN(const auto page, ListKeysPage(request, call));
    keys.insert(keys.end(), page.keys().begin(), page.keys().end());
    ISOSIGN_RETURN_IF_ERROR(TurnPage(page, request));
  } while (!request.page_token().empty());
  return keys;
}

absl::StatusOr<v1::BackupResponse> Client::Backup(
    const v1::BackupRequest& request, const CallOptions& call) const {
  return Call(&Stubs::store, &StoreStub::Backup, request, call);
}

absl::StatusOr<v1::RestoreResponse> Client::Restore(
    const v1::RestoreRequest& request, const CallOptions& call) const {
  return Call(&Stubs::store, &StoreStub::Restore, request, call);
}

absl::StatusOr<v1::ChangeMasterKeyResponse> Client::ChangeMasterKey(
    const CallOptions& call) const {
  return Call(&Stubs::store, &StoreStub::ChangeMasterKey,
              v1::ChangeMasterKeyRequest(), call);
}

absl::StatusOr<v1::ChangeMasterKeyResponse> Client::ReplaceLostMasterKey(
    const CallOptions& call) const {
  v1::ChangeMasterKeyRequest request;
  request.set_old_key_lost(true);
  auto reply = Call(&Stubs::store, &StoreStub::ChangeMasterKey, request, call);
  if (!reply.ok() || reply->old_key_lost()) return reply;
  return absl::UnimplementedError(absl::StrCat(
      "the server is too old for --old-key-lost, and ignored it; it says that "
      "the store ",
      reply->changed() ? "is now" : "was already", " under master key ",
      reply->master_key_id()));
}

absl::StatusOr<v1::MoveMasterKeyResponse> Client::MoveMasterKey(
    const v1::MoveMasterKeyRequest& request, const CallOptions& call) const {
  return Call(&Stubs::store, &StoreStub::MoveMasterKey, request, call);
}

absl::StatusOr<v1::UpgradeStoreResponse> Client::UpgradeStore(
    const CallOptions& call) const {
  return Call(&Stubs::store, &StoreStub::UpgradeStore,
              v1::UpgradeStoreRequest(), call);
}

absl::StatusOr<bool> Client::IsServing(const CallOptions& call) const {
  namespace health = grpc::health::v1;
  health::Health::Stub stub(channels_.any);
  ISOSIGN_ASSIGN_OR_RETURN(const health::HealthCheckResponse response,
                           CallOnce(stub, &health::Health::Stub::Check,
                                    health::HealthCheckRequest(), call));
  return response.status() == health::HealthCheckResponse::SERVING;
}

absl::Status Client::Explain(const grpc::Status& status,
                             const grpc::ClientContext* context) const {
  const auto code = static_cast<absl::StatusCode>(status.error_code());
  const std::string& message = status.error_message();
  if (code == absl::StatusCode::kDeadlineExceeded &&
      absl::EqualsIgnoreCase(message, "deadline exceeded")) {
    return absl::DeadlineExceededError(
        absl::StrCat(options_.server, " did not answer before the deadline"));
  }
  // gRPC reports some lost connections as UNKNOWN.
  if (code == absl::StatusCode::kUnavailable ||
      code == absl::StatusCode::kUnknown) {
    if (const auto failure = FindConnectionFailure(options_, message)) {
      return Explain(*failure);
    }
  }
  if (code != absl::StatusCode::kCancelled) reached_ = true;
  if (status.ok()) return absl::OkStatus();
  // Version 0.1 gives no reason.
  if (code == absl::StatusCode::kUnimplemented && message.empty()) {
    return absl::UnimplementedError(
        "the server has no such method; it may be older than this program");
  }
  const absl::Status explained(
      code, message.empty()
                ? "the call ended with " + absl::StatusCodeToString(code)
                : message);
  return context != nullptr && absl::IsResourceExhausted(explained)
             ? WithHintOf(*context, explained)
             : explained;
}

absl::Status Client::Explain(const ConnectionFailure& failure) const {
  using enum ConnectionFailure::Kind;
  absl::Status status = absl::UnavailableError(
      absl::StrCat("cannot reach ", options_.server, ": ", failure.cause));
  if (failure.kind != kUnreachable) reached_ = true;
  if (failure.kind == kLost) return status;
  const bool may_retry = reached_ || HasStrayErrno(failure.cause);
  return may_retry ? WithRetryHint(status, {}) : WithoutRetry(status);
}

CallContext::CallContext(const Client& client, const CallOptions& call)
    : on_stop_(call.stop, [this] { context_.TryCancel(); }) {
  // The bound keeps an endless timeout from overflowing the clock.
  const auto timeout = std::min<std::chrono::duration<double>>(
      call.timeout.value_or(client.options().timeout), std::chrono::years(1));
  context_.set_deadline(std::chrono::system_clock::now() +
                        std::chrono::ceil<std::chrono::milliseconds>(timeout));
  AddTraceId(context_, "traceparent", call.traceparent);
  AddTraceId(context_, "x-request-id", call.request_id);
}

absl::StatusOr<v1::VerifyResponse> RequireVerdict(
    absl::StatusOr<v1::VerifyResponse> reply) {
  if (reply.ok() && reply->verdict() != v1::VERDICT_VALID &&
      reply->verdict() != v1::VERDICT_INVALID) {
    return absl::InternalError("the server's reply holds no verdict");
  }
  return reply;
}

absl::StatusOr<v1::VerifyResponse> RequireVerdictFor(
    const v1::VerifyRequest& request,
    absl::StatusOr<v1::VerifyResponse> reply) {
  reply = RequireVerdict(std::move(reply));
  if (reply.ok() && !request.algorithm().empty() &&
      reply->algorithm() != request.algorithm()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the server ignored the algorithm that was named, ",
                     request.algorithm(), ", and says that the key's is '",
                     reply->algorithm(), "'"));
  }
  return RequireFormatEcho(request, std::move(reply));
}

absl::StatusOr<v1::SignResponse> RequireFormatFor(
    const v1::SignRequest& request, absl::StatusOr<v1::SignResponse> reply) {
  return RequireFormatEcho(request, std::move(reply));
}

std::vector<PublicKey> PublicKeysOf(const std::string& key_name,
                                    const v1::GetPublicKeyResponse& reply) {
  std::vector<PublicKey> keys;
  for (const v1::PublicKey& key : reply.public_keys()) {
    keys.push_back({.key_name = key_name,
                    .version = key.key_version(),
                    .encoded = ToBytes(key.public_key())});
  }
  // `openssl` reads only the first key of a file.
  std::ranges::sort(keys, std::greater(), [&](const PublicKey& key) {
    return std::pair(key.version == reply.current_version(), key.version);
  });
  return keys;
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
      .takes_mu = algorithm.takes_mu(),
  };
  for (const DigestKind kind : kDigestKinds) {
    if (std::ranges::count(algorithm.digests(), DigestName(kind)) != 0) {
      info.digest = kind;
    }
  }
  return info;
}

}  // namespace isosign
