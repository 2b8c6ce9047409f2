// What each RPC does, apart from its transport. The .proto files say the rest.

#ifndef ISOSIGN_SERVER_HANDLERS_HANDLERS_H_
#define ISOSIGN_SERVER_HANDLERS_HANDLERS_H_

#include <cstdint>

#include "core/schemes/undeniable.h"
#include "isosign/v1/key_service.pb.h"
#include "isosign/v1/signer_service.pb.h"
#include "isosign/v1/store_service.pb.h"
#include "server/async/async.h"
#include "server/call/call.h"

namespace isosign::server {

#define ISOSIGN_HANDLER(Name)                                    \
  Async<Done> Name(Call& call, const v1::Name##Request& request, \
                   v1::Name##Response& response)

// signatures.cc and batches.cc
ISOSIGN_HANDLER(Sign);
ISOSIGN_HANDLER(Verify);
ISOSIGN_HANDLER(BatchSign);
ISOSIGN_HANDLER(BatchVerify);

// keys.cc
ISOSIGN_HANDLER(ListAlgorithms);
ISOSIGN_HANDLER(GetPublicKey);
ISOSIGN_HANDLER(GetKey);
ISOSIGN_HANDLER(ListKeys);

// changes.cc
ISOSIGN_HANDLER(CreateKey);
ISOSIGN_HANDLER(RotateKey);
ISOSIGN_HANDLER(DisableKeyVersion);
ISOSIGN_HANDLER(EnableKeyVersion);
ISOSIGN_HANDLER(DestroyKeyVersion);
ISOSIGN_HANDLER(CancelDestruction);

// store.cc
ISOSIGN_HANDLER(Backup);
ISOSIGN_HANDLER(Restore);
ISOSIGN_HANDLER(ChangeMasterKey);

#undef ISOSIGN_HANDLER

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

#endif  // ISOSIGN_SERVER_HANDLERS_HANDLERS_H_
