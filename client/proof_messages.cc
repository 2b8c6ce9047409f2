#include "client/proof_messages.h"

#include "client/client.h"

namespace isosign {

v1::ProofClaim ClaimMessage(const std::string& key_name, ByteView public_key,
                            const AlgorithmInfo& algorithm,
                            const Statement& statement, ByteView signature,
                            ByteView verifier_commitment) {
  v1::ProofClaim claim;
  claim.set_key_name(key_name);
  claim.set_fingerprint(ToString(Fingerprint(public_key)));
  SetStatement(algorithm, statement, claim);
  claim.set_signature(ToString(signature));
  claim.set_verifier_commitment(ToString(verifier_commitment));
  return claim;
}

}  // namespace isosign
