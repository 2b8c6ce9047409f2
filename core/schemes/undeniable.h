// Implements the four moves of Confirm and Disavow, which every undeniable
// scheme shares. An undeniable signature can be checked only in an interactive
// proof with its signer.
//
//   verifier (ProofVerifier)                  signer (ProofSigner)
//      1  claim, commitment to a challenge  ->
//                                           <-  2  commitment, or declines
//      3  opening: challenge and nonce      ->
//                                           <-  4  response
//
// The verifier commits to its challenge first. If it could choose the challenge
// after move 2, it could take a hash of that move and keep a proof that
// convinces anybody.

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

// The claim to be proved: that `signature` is (Confirm) or is not (Disavow) the
// signer's signature of `statement`.
struct Claim {
  ProofKind kind;
  Statement statement;
  Bytes signature;
};

// The opening of the verifier's commitment, which is move 3.
struct Opening {
  Bytes challenge;
  Bytes nonce;
};

// Each undeniable scheme implements the following interfaces.

// The public facts about a key, which both sides know.
class ProofKey {
 public:
  virtual ~ProofKey() = default;
  virtual const std::string& algorithm_name() const = 0;
  virtual ByteView public_key() const = 0;
};

// Holds the secrets behind one commitment of the signer, and answers a
// challenge with them.
class Responder {
 public:
  virtual ~Responder() = default;
  // Returns the response to `challenge`, or INVALID_ARGUMENT if the challenge
  // is malformed.
  virtual absl::StatusOr<Bytes> Respond(ByteView challenge) const = 0;
};

// The signer's move 2, and the object that can later make move 4.
struct Commitment {
  Bytes bytes;
  std::unique_ptr<Responder> responder;
};

// The scheme's part of the signer's side.
class Prover : public virtual ProofKey {
 public:
  // Makes the signer's commitment. Returns nullopt if the claim is false.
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

// The scheme's part of the verifier's side.
class ProofChecker : public virtual ProofKey {
 public:
  // Returns an invalid verdict if the bytes cannot be a signature of any
  // statement.
  virtual Task<Verdict> CheckForm(Bytes signature) const = 0;
  // Derives a random challenge from `entropy`.
  virtual Bytes MakeChallenge(const Secret& entropy) const = 0;
  // Checks that `transcript` proves `claim`. The claim's signature must have
  // passed CheckForm.
  virtual Task<Verdict> CheckProof(Claim claim,
                                   Transcript transcript) const = 0;
};

// The following classes are the two parties, which work with any such scheme.

// The signer's side of one proof. Destroying it wipes the secrets behind its
// commitment.
class ProofSigner {
 public:
  // Returns those errors of Commit that depend on neither the key nor the
  // signature.
  static absl::Status CheckRequest(Kind kind, ByteView verifier_commitment);

  // Makes move 2. Returns null if the signer declines because the claim is
  // false. Fails with FAILED_PRECONDITION if the scheme can prove neither claim
  // soundly for this signature. `signer` need not outlive the result.
  static Task<std::unique_ptr<ProofSigner>> Commit(const Signer& signer,
                                                   Claim claim,
                                                   Bytes verifier_commitment,
                                                   Secret entropy);

  ByteView commitment() const { return commitment_.bytes; }

  // Makes move 4, which is only a hash and some copying, so it needs no engine.
  // Returns INVALID_ARGUMENT if the opening does not match move 1. Whatever the
  // outcome, the secrets are wiped and a second call is FAILED_PRECONDITION.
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
  // Derives a challenge from `entropy`, and commits to it. Returns
  // FAILED_PRECONDITION unless the key is undeniable.
  static absl::StatusOr<ProofVerifier> Start(const Verifier& verifier,
                                             Claim claim,
                                             const Secret& entropy);

  // Checks the form of the signature. Run this first. If the verdict is
  // invalid, the signature is plainly false, and no proof is needed: it cannot
  // be confirmed, and it counts as disavowed.
  Task<Verdict> CheckForm() const;

  // Returns the commitment to the challenge, for move 1.
  ByteView commitment() const { return commitment_; }
  // Returns the opening, for move 3. Send it only after move 2 has arrived.
  const Opening& opening() const { return opening_; }
  // Returns a valid verdict if moves 2 and 4 prove the claim.
  Task<Verdict> Check(Bytes signer_commitment, Bytes response) const;

 private:
  ProofVerifier(const ProofChecker& checker, Claim claim, Opening opening);

  const ProofChecker* checker_;
  Claim claim_;
  Opening opening_;
  Bytes commitment_;
};

// The base class of an undeniable scheme's Verifier. Its Verify always fails
// with FAILED_PRECONDITION.
class UndeniableVerifier : public Verifier, public ProofChecker {
 public:
  Task<Verdict> Verify(Statement statement, Bytes signature) const final;
  const ProofChecker* proof_checker() const final { return this; }
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_UNDENIABLE_H_
