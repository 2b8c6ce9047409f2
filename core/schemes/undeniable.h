// Confirm and Disavow: the four moves that every undeniable scheme shares.
//
//   verifier (ProofVerifier)                  signer (ProofSigner)
//      1  claim, commitment to a challenge  ->
//                                           <-  2  commitment, or declines
//      3  opening: challenge and nonce      ->
//                                           <-  4  response
//
// The verifier binds itself first. If it could choose the challenge after move
// 2, it could take a hash of that move and keep a proof that convinces anybody.

#ifndef ISOSIGN_CORE_SCHEMES_UNDENIABLE_H_
#define ISOSIGN_CORE_SCHEMES_UNDENIABLE_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "core/schemes/algorithm.h"

namespace isosign {

inline constexpr size_t kVerifierCommitmentSize = 32;
inline constexpr size_t kNonceSize = 32;

enum class ProofKind { kConfirm, kDisavow };

// "This signature is (Confirm) or is not (Disavow) mine for this statement."
struct Claim {
  ProofKind kind;
  Statement statement;
  Bytes signature;
};

struct Opening {
  Bytes challenge;
  Bytes nonce;
};

// What a scheme supplies.

// What both sides know of a key.
class ProofKey {
 public:
  virtual ~ProofKey() = default;
  virtual const std::string& algorithm_name() const = 0;
  virtual ByteView public_key() const = 0;
};

// The secrets behind one commitment.
class Responder {
 public:
  virtual ~Responder() = default;
  // INVALID_ARGUMENT if `challenge` is not one of the scheme's.
  virtual absl::StatusOr<Bytes> Respond(ByteView challenge) const = 0;
};

struct Commitment {
  Bytes bytes;
  std::unique_ptr<Responder> responder;
};

class Prover : public virtual ProofKey {
 public:
  // None if the claim is false.
  virtual Task<std::optional<Commitment>> Commit(Claim claim,
                                                 Bytes verifier_commitment,
                                                 Secret entropy) const = 0;
};

// A finished exchange, as the verifier saw it.
struct Transcript {
  Bytes verifier_commitment;
  Bytes commitment;
  Bytes challenge;
  Bytes response;
};

class ProofChecker : public virtual ProofKey {
 public:
  // Invalid if the bytes are no signature for any statement.
  virtual Task<Verdict> CheckForm(Bytes signature) const = 0;
  virtual Bytes MakeChallenge(const Secret& entropy) const = 0;
  // The claim's signature has passed CheckForm.
  virtual Task<Verdict> CheckProof(Claim claim,
                                   Transcript transcript) const = 0;
};

// The two parties.

// The signer's side of one proof. Destroying it wipes the round secrets.
class ProofSigner {
 public:
  // The errors of Commit that depend on neither the key nor the signature.
  static absl::Status CheckRequest(Kind kind, ByteView verifier_commitment);

  // Move 2. Null if the signer declines, because the claim is false.
  // FAILED_PRECONDITION if the scheme can prove neither claim soundly for this
  // signature. `signer` need not outlive the result.
  static Task<std::unique_ptr<ProofSigner>> Commit(const Signer& signer,
                                                   Claim claim,
                                                   Bytes verifier_commitment,
                                                   Secret entropy);

  ByteView commitment() const { return commitment_.bytes; }

  // Move 4: a hash and some copying, so it needs no engine. INVALID_ARGUMENT
  // if the opening does not match move 1. Whatever the outcome, the secrets
  // are wiped and a second call is FAILED_PRECONDITION.
  absl::StatusOr<Bytes> Respond(const Opening& opening);

 private:
  ProofSigner(const ProofKey& key, Claim claim, Bytes verifier_commitment,
              Commitment commitment);

  std::string algorithm_name_;
  Bytes public_key_;
  Claim claim_;
  Bytes verifier_commitment_;
  Commitment commitment_;
};

// The verifier's side of one proof. It must outlive its tasks, and `verifier`
// must outlive it.
class ProofVerifier {
 public:
  // FAILED_PRECONDITION unless the key is undeniable.
  static absl::StatusOr<ProofVerifier> Start(const Verifier& verifier,
                                             Claim claim,
                                             const Secret& entropy);

  // Comes first. If this is invalid the signature is plainly false, and no
  // proof is needed: it cannot be confirmed, and it counts as disavowed.
  Task<Verdict> CheckForm() const;

  // Move 1.
  ByteView commitment() const { return commitment_; }
  // Move 3. Send it only after move 2 has arrived.
  const Opening& opening() const { return opening_; }
  // Valid if moves 2 and 4 prove the claim.
  Task<Verdict> Check(Bytes signer_commitment, Bytes response) const;

 private:
  ProofVerifier(const ProofChecker& checker, Claim claim, Opening opening);

  const ProofChecker* checker_;
  Claim claim_;
  Opening opening_;
  Bytes commitment_;
};

// The base of an undeniable scheme's Verifier, which has no Verify.
class UndeniableVerifier : public Verifier, public ProofChecker {
 public:
  Task<Verdict> Verify(Statement statement, Bytes signature) const final;
  const ProofChecker* proof_checker() const final { return this; }
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_UNDENIABLE_H_
