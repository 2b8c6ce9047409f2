// Handles the calls that change a key.

#include "server/call/key_changes.h"
#include "server/handlers/handlers.h"
#include "server/handlers/messages.h"

namespace isosign::server {

Async<Done> CreateKey(Call& call, const v1::CreateKeyRequest& request,
                      v1::CreateKeyResponse& response) {
  ISOSIGN_CO_ASSIGN_OR_RETURN(
      const auto key, call.Authorize<Permission::kCreate>(request.key_name()));
  const KeyPtr record = co_await key.Create(request.algorithm());
  Describe(*record, *response.mutable_key());
  co_return Done();
}

Async<Done> RotateKey(Call& call, const v1::RotateKeyRequest& request,
                      v1::RotateKeyResponse& response) {
  ISOSIGN_CO_ASSIGN_OR_RETURN(
      const auto key, call.Authorize<Permission::kRotate>(request.key_name()));
  const KeyPtr record = co_await key.Rotate(request.expected_version());
  Describe(*record, *response.mutable_key());
  co_return Done();
}

Async<Done> DisableKeyVersion(Call& call,
                              const v1::DisableKeyVersionRequest& request,
                              v1::DisableKeyVersionResponse& response) {
  ISOSIGN_CO_ASSIGN_OR_RETURN(
      const auto key, call.Authorize<Permission::kDisable>(request.key_name()));
  const KeyPtr record = co_await key.Disable(request.key_version());
  Describe(*record, *response.mutable_key());
  co_return Done();
}

Async<Done> EnableKeyVersion(Call& call,
                             const v1::EnableKeyVersionRequest& request,
                             v1::EnableKeyVersionResponse& response) {
  ISOSIGN_CO_ASSIGN_OR_RETURN(
      const auto key, call.Authorize<Permission::kDisable>(request.key_name()));
  const KeyPtr record = co_await key.Enable(request.key_version());
  Describe(*record, *response.mutable_key());
  co_return Done();
}

Async<Done> DestroyKeyVersion(Call& call,
                              const v1::DestroyKeyVersionRequest& request,
                              v1::DestroyKeyVersionResponse& response) {
  ISOSIGN_CO_ASSIGN_OR_RETURN(
      const auto key, call.Authorize<Permission::kDestroy>(request.key_name()));
  const KeyPtr record = co_await key.ScheduleDestruction(request.key_version());
  Describe(*record, *response.mutable_key());
  co_return Done();
}

Async<Done> CancelDestruction(Call& call,
                              const v1::CancelDestructionRequest& request,
                              v1::CancelDestructionResponse& response) {
  ISOSIGN_CO_ASSIGN_OR_RETURN(
      const auto key, call.Authorize<Permission::kDestroy>(request.key_name()));
  const KeyPtr record = co_await key.CancelDestruction(request.key_version());
  Describe(*record, *response.mutable_key());
  co_return Done();
}

}  // namespace isosign::server
