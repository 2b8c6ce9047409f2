// Declares what the permission to prove allows: the signer's moves in Confirm
// and Disavow. core/schemes/undeniable.h describes the four moves.

#ifndef ISOSIGN_SERVER_CALL_PROVING_H_
#define ISOSIGN_SERVER_CALL_PROVING_H_

#include <cstdint>
#include <memory>
#include <utility>

#include "core/schemes/undeniable.h"
#include "server/async/budget.h"
#include "server/call/permit.h"
#include "server/call/statement_input.h"

namespace isosign::server {

// Move 1, which is the verifier's claim. It points into the request.
struct ClaimInput {
  ProofKind kind;
  // The fingerprint of the public key that the verifier holds.
  ByteView fingerprint;
  StatementInput statement;
  ByteView signature;
  ByteView verifier_commitment;
};

// A proof whose move 2 has been computed. It counts against --max-open-proofs
// until it is destroyed.
class OpenProof {
 public:
  const AlgorithmInfo& algorithm() const { return *algorithm_; }
  uint32_t version() const { return version_; }
  // Returns whether the signer declines, because the claim is false. If so, the
  // next two methods must not be called.
  bool declined() const { return signer_ == nullptr; }
  // Returns move 2.
  ByteView commitment() const { return signer_->commitment(); }
  // Computes move 4 from move 3. Call it at most once.
  Async<Bytes> Respond(ByteView challenge, ByteView nonce);

 private:
  friend class Authorized<Permission::kProve>;
  OpenProof() = default;

  Scope* scope_ = nullptr;
  const AlgorithmInfo* algorithm_ = nullptr;
  uint32_t version_ = 0;
  Budget::Share slot_;
  std::unique_ptr<ProofSigner> signer_;
};

// Proves claims about the signatures of one key.
template <>
class Authorized<Permission::kProve> {
 public:
  // Computes move 2, and writes the call's audit line. The result needs neither
  // `input` nor this object.
  Async<OpenProof> Commit(const ClaimInput& input) const;

 private:
  friend class Call;
  explicit Authorized(Permit permit) : permit_(std::move(permit)) {}

  Permit permit_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_CALL_PROVING_H_
