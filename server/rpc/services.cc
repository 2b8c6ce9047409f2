#include "server/rpc/services.h"

#include "core/schemes/registry.h"
#include "server/handlers/handlers.h"
#include "server/rpc/call_streams.h"

namespace isosign::server {
namespace {

using enum Method::Form;
using P = Permission;

constexpr Method kSign{"Sign", P::kSign};
constexpr Method kVerify{"Verify", P::kVerify};
constexpr Method kBatchSign{"BatchSign", P::kSign, kBatch};
constexpr Method kBatchVerify{"BatchVerify", P::kVerify, kBatch};
constexpr Method kConfirm{"Confirm", P::kProve, kProof};
constexpr Method kDisavow{"Disavow", P::kProve, kProof};
constexpr Method kGetPublicKey{"GetPublicKey", P::kRead};
constexpr Method kListAlgorithms{"ListAlgorithms"};
constexpr Method kCreateKey{"CreateKey", P::kCreate};
constexpr Method kGetKey{"GetKey", P::kRead};
constexpr Method kListKeys{"ListKeys"};
constexpr Method kRotateKey{"RotateKey", P::kRotate};
constexpr Method kDisableKeyVersion{"DisableKeyVersion", P::kDisable};
constexpr Method kEnableKeyVersion{"EnableKeyVersion", P::kDisable};
constexpr Method kDestroyKeyVersion{"DestroyKeyVersion", P::kDestroy};
constexpr Method kCancelDestruction{"CancelDestruction", P::kDestroy};
constexpr Method kBackup{"Backup", P::kBackup};
constexpr Method kRestore{"Restore", P::kRestore};
constexpr Method kChangeMasterKey{"ChangeMasterKey", P::kChangeMasterKey};

class ServiceBuilder {
 public:
  ServiceBuilder(const Resources& resources, const Transport& transport,
                 const char* name)
      : resources_(resources),
        transport_(transport),
        service_(std::make_unique<StreamService>(name)) {}

  template <class Request, class Response>
  ServiceBuilder& Unary(const Method& method,
                        Async<Done> (*handler)(Call&, const Request&,
                                               Response&)) {
    return Add<UnaryStream<Request, Response>>(method, handler);
  }

  template <class Request, class Response>
  ServiceBuilder& Proof(const Method& method, ProofKind kind) {
    return Add<ProofCallStream<Request, Response>>(method, kind);
  }

  std::unique_ptr<StreamService> Build() { return std::move(service_); }

 private:
  template <class Kind, class Argument>
  ServiceBuilder& Add(const Method& method, Argument argument) {
    service_->Add(
        method.name, [&resources = resources_, &transport = transport_, &method,
                      argument](Context& context) {
          return new Kind(resources, transport, method, context, argument);
        });
    return *this;
  }

  const Resources& resources_;
  const Transport& transport_;
  std::unique_ptr<StreamService> service_;
};

}  // namespace

Services MakeServices(const Resources& resources, const Transport& transport) {
  for (const Algorithm* algorithm : Algorithms()) {
    if (CheckAllowed(algorithm->info(), resources.options.allow_broken).ok()) {
      resources.metrics.ExpectCall(kSign.name, *algorithm);
    }
  }
  Services services;
  services.push_back(
      ServiceBuilder(resources, transport, "isosign.v1.SignerService")
          .Unary(kSign, &Sign)
          .Unary(kVerify, &Verify)
          .Unary(kBatchSign, &BatchSign)
          .Unary(kBatchVerify, &BatchVerify)
          .Proof<v1::ConfirmRequest, v1::ConfirmResponse>(kConfirm,
                                                          ProofKind::kConfirm)
          .Proof<v1::DisavowRequest, v1::DisavowResponse>(kDisavow,
                                                          ProofKind::kDisavow)
          .Unary(kGetPublicKey, &GetPublicKey)
          .Unary(kListAlgorithms, &ListAlgorithms)
          .Build());
  services.push_back(
      ServiceBuilder(resources, transport, "isosign.v1.KeyService")
          .Unary(kCreateKey, &CreateKey)
          .Unary(kGetKey, &GetKey)
          .Unary(kListKeys, &ListKeys)
          .Unary(kRotateKey, &RotateKey)
          .Unary(kDisableKeyVersion, &DisableKeyVersion)
          .Unary(kEnableKeyVersion, &EnableKeyVersion)
          .Unary(kDestroyKeyVersion, &DestroyKeyVersion)
          .Unary(kCancelDestruction, &CancelDestruction)
          .Build());
  services.push_back(
      ServiceBuilder(resources, transport, "isosign.v1.StoreService")
          .Unary(kBackup, &Backup)
          .Unary(kRestore, &Restore)
          .Unary(kChangeMasterKey, &ChangeMasterKey)
          .Build());
  return services;
}

}  // namespace isosign::server
