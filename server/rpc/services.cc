#include "server/rpc/services.h"

#include "core/schemes/registry.h"
#include "isosign/v1/key_service.grpc.pb.h"
#include "isosign/v1/signer_service.grpc.pb.h"
#include "isosign/v1/store_service.grpc.pb.h"
#include "server/rpc/handlers.h"
#include "server/rpc/reactors.h"

namespace isosign::server {
namespace {

using Context = grpc::CallbackServerContext;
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

// The RPC `Name` is the Method `kName`, run by the handler `Name`.
#define ISOSIGN_UNARY(Name)                                                    \
  grpc::ServerUnaryReactor* Name(Context* context, const grpc::ByteBuffer* in, \
                                 grpc::ByteBuffer* out) override {             \
    return new UnaryReactor(resources_, k##Name, *context, &server::Name, *in, \
                            *out);                                             \
  }

#define ISOSIGN_PROOF(Name)                                         \
  ByteStreamReactor* Name(Context* context) override {              \
    return new ProofReactor<v1::Name##Request, v1::Name##Response>( \
        resources_, k##Name, *context, ProofKind::k##Name);         \
  }

// A generated service in which each of `Methods` takes and gives bytes.
template <class Service, template <class> class... Methods>
struct InBytes : Service {};
template <class Service, template <class> class First,
          template <class> class... Rest>
struct InBytes<Service, First, Rest...> : InBytes<First<Service>, Rest...> {};

class SignerService final
    : public InBytes<v1::SignerService::Service,
                     v1::SignerService::WithRawCallbackMethod_Sign,
                     v1::SignerService::WithRawCallbackMethod_Verify,
                     v1::SignerService::WithRawCallbackMethod_BatchSign,
                     v1::SignerService::WithRawCallbackMethod_BatchVerify,
                     v1::SignerService::WithRawCallbackMethod_Confirm,
                     v1::SignerService::WithRawCallbackMethod_Disavow,
                     v1::SignerService::WithRawCallbackMethod_GetPublicKey,
                     v1::SignerService::WithRawCallbackMethod_ListAlgorithms> {
 public:
  explicit SignerService(const Resources& resources) : resources_(resources) {}

  ISOSIGN_UNARY(Sign)
  ISOSIGN_UNARY(Verify)
  ISOSIGN_UNARY(BatchSign)
  ISOSIGN_UNARY(BatchVerify)
  ISOSIGN_PROOF(Confirm)
  ISOSIGN_PROOF(Disavow)
  ISOSIGN_UNARY(GetPublicKey)
  ISOSIGN_UNARY(ListAlgorithms)

 private:
  const Resources& resources_;
};

class KeyService final
    : public InBytes<v1::KeyService::Service,
                     v1::KeyService::WithRawCallbackMethod_CreateKey,
                     v1::KeyService::WithRawCallbackMethod_GetKey,
                     v1::KeyService::WithRawCallbackMethod_ListKeys,
                     v1::KeyService::WithRawCallbackMethod_RotateKey,
                     v1::KeyService::WithRawCallbackMethod_DisableKeyVersion,
                     v1::KeyService::WithRawCallbackMethod_EnableKeyVersion,
                     v1::KeyService::WithRawCallbackMethod_DestroyKeyVersion,
                     v1::KeyService::WithRawCallbackMethod_CancelDestruction> {
 public:
  explicit KeyService(const Resources& resources) : resources_(resources) {}

  ISOSIGN_UNARY(CreateKey)
  ISOSIGN_UNARY(GetKey)
  ISOSIGN_UNARY(ListKeys)
  ISOSIGN_UNARY(RotateKey)
  ISOSIGN_UNARY(DisableKeyVersion)
  ISOSIGN_UNARY(EnableKeyVersion)
  ISOSIGN_UNARY(DestroyKeyVersion)
  ISOSIGN_UNARY(CancelDestruction)

 private:
  const Resources& resources_;
};

class StoreService final
    : public InBytes<v1::StoreService::Service,
                     v1::StoreService::WithRawCallbackMethod_Backup,
                     v1::StoreService::WithRawCallbackMethod_Restore,
                     v1::StoreService::WithRawCallbackMethod_ChangeMasterKey> {
 public:
  explicit StoreService(const Resources& resources) : resources_(resources) {}

  ISOSIGN_UNARY(Backup)
  ISOSIGN_UNARY(Restore)
  ISOSIGN_UNARY(ChangeMasterKey)

 private:
  const Resources& resources_;
};

}  // namespace

Services MakeServices(const Resources& resources) {
  for (const Algorithm* algorithm : Algorithms()) {
    if (CheckAllowed(algorithm->info(), resources.options.allow_broken).ok()) {
      resources.metrics.ExpectCall(kSign.name, *algorithm);
    }
  }
  Services services;
  services[v1::SignerService::service_full_name()] =
      std::make_unique<SignerService>(resources);
  services[v1::KeyService::service_full_name()] =
      std::make_unique<KeyService>(resources);
  services[v1::StoreService::service_full_name()] =
      std::make_unique<StoreService>(resources);
  return services;
}

}  // namespace isosign::server
