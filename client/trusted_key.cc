#include "client/trusted_key.h"

#include <utility>

#include "core/base/status_macros.h"
#include "core/schemes/registry.h"

namespace isosign {

absl::StatusOr<TrustedKey> TrustedKey::Load(batch::Engine& engine,
                                            std::vector<PublicKey> keys,
                                            bool allow_broken) {
  return LoadAs(engine, "", std::move(keys), allow_broken);
}

absl::StatusOr<TrustedKey> TrustedKey::LoadAs(batch::Engine& engine,
                                              const std::string& algorithm_name,
                                              std::vector<PublicKey> keys,
                                              bool allow_broken) {
  TrustedKey trusted(engine);
  ISOSIGN_ASSIGN_OR_RETURN(trusted.key_,
                           engine.Run(LoadKey(AllAlgorithms(), algorithm_name,
                                              std::move(keys), allow_broken)));
  return trusted;
}

absl::StatusOr<KeyVerdict> TrustedKey::Verify(const Statement& statement,
                                              ByteView signature) const {
  return engine_->Run(VerifyUnderKey(key_, statement, ToBytes(signature)));
}

}  // namespace isosign
