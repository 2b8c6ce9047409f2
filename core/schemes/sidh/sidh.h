// Implements the SIDH key exchange (Costello, Longa and Naehrig, 2016) with
// SIKE's start curve, bases and byte layouts. It is broken: the secret can be
// recovered from the public key.

#ifndef ISOSIGN_CORE_SCHEMES_SIDH_SIDH_H_
#define ISOSIGN_CORE_SCHEMES_SIDH_SIDH_H_

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"
#include "core/base/secret.h"
#include "core/batch/task.h"
#include "core/field/prime.h"
#include "core/schemes/algorithm.h"
#include "core/schemes/info.h"

namespace isosign {

// The two parties. Alice's isogeny has degree 2^a, and Bob's 3^b.
enum class Side { kAlice, kBob };

// Whether Agree first validates the peer's key. Skipping is for a key that has
// passed Validate before, and for timing the exchange alone.
enum class Validation { kValidate, kSkip };

// One party's operations in the key exchange. It must outlive its tasks.
class Sidh {
 public:
  // Returns the shared instance for a prime and side. `prime` is p434, p503,
  // p610 or p751.
  static absl::StatusOr<const Sidh*> Find(const std::string& prime, Side side);

  Sidh(const Prime& prime, Side side);
  ~Sidh();

  // Returns SIDH's name and security status, for CheckAllowed.
  static const AlgorithmInfo& info();

  const Prime& prime() const { return prime_; }
  // Returns the prime ℓ such that our isogeny has degree ℓ^e.
  int ell() const { return side_ == Side::kAlice ? 2 : 3; }
  size_t secret_size() const;
  size_t public_key_size() const;
  size_t peer_public_key_size() const { return public_key_size(); }

  // Derives a secret, which is the scalar k of the kernel P + [k]Q. It is
  // little-endian, with a bits for Alice and floor(log2 3^b) bits for Bob,
  // padded to whole bytes.
  Secret MakeSecret(const Secret& entropy) const;
  // Parses a secret. Returns INVALID_ARGUMENT if it has the wrong size or a
  // padding bit is set.
  absl::StatusOr<Integer> ReadSecret(const Secret& secret) const;

  // Computes our public key, x(φ(P)) || x(φ(Q)) || x(φ(P - Q)), where (P, Q) is
  // the other party's basis. Fails as ReadSecret does.
  batch::Task<Bytes> PublicKey(Secret secret) const;

  // Checks a key that the other party made, as validator.h describes. Any bytes
  // get a verdict, whose reason names the check that failed.
  batch::Task<Verdict> Validate(Bytes peer_public_key) const;

  // Computes the shared j-invariant, unhashed. Fails with INVALID_ARGUMENT for
  // a bad secret, and for a key that is malformed, fails validation or gives no
  // kernel of the right order.
  batch::Task<Secret> Agree(
      Secret secret, Bytes peer_public_key,
      Validation validation = Validation::kValidate) const;

 private:
  struct Steps;

  int secret_bits() const;

  const Prime& prime_;
  Side side_;
  std::unique_ptr<const Steps> steps_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_SIDH_SIDH_H_
