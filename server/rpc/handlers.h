// What each RPC does, apart from its transport. The .proto files say the rest.

#ifndef ISOSIGN_SERVER_RPC_HANDLERS_H_
#define ISOSIGN_SERVER_RPC_HANDLERS_H_

#include <cstdint>

#include "core/schemes/undeniable.h"
#include "isosign/v1/key_service.pb.h"
#include "isosign/v1/signer_service.pb.h"
#include "server/async/async.h"
#include "server/rpc/call.h"

namespace isosign::server {

Async<Done> Sign(Call& call, const v1::SignRequest& request,
                 v1::SignResponse& response);
Async<Done> Verify(Call& call, const v1::VerifyRequest& request,
                   v1::VerifyResponse& response);
Async<Done> GetPublicKey(Call& call, const v1::GetPublicKeyRequest& request,
                         v1::GetPublicKeyResponse& response);
Async<Done> ListAlgorithms(Call& call, const v1::ListAlgorithmsRequest& request,
                           v1::ListAlgorithmsResponse& response);

Async<Done> CreateKey(Call& call, const v1::CreateKeyRequest& request,
                      v1::CreateKeyResponse& response);
Async<Done> GetKey(Call& call, const v1::GetKeyRequest& request,
                   v1::GetKeyResponse& response);
Async<Done> ListKeys(Call& call, const v1::ListKeysRequest& request,
                     v1::ListKeysResponse& response);
Async<Done> RotateKey(Call& call, const v1::RotateKeyRequest& request,
                      v1::RotateKeyResponse& response);

// The verifier's end of a Confirm or Disavow. Each step fails if the verifier
// is gone, is slower than --proof-timeout, or makes another move.
class ProofStream {
 public:
  virtual Async<v1::ProofClaim> ReadClaim() = 0;
  virtual Async<v1::ProofOpening> ReadOpening() = 0;
  // Comes before the first write.
  virtual void SetKey(const AlgorithmInfo& algorithm, uint32_t version) = 0;
  virtual Async<Done> WriteDeclined() = 0;
  virtual Async<Done> WriteCommitment(ByteView commitment) = 0;
  virtual Async<Done> WriteResponse(ByteView response) = 0;

 protected:
  ~ProofStream() = default;
};

Async<Done> Prove(Call& call, ProofKind kind, ProofStream& stream);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_RPC_HANDLERS_H_
