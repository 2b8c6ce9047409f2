// Checks SQIsign signatures under one public key.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_VERIFIER_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_VERIFIER_H_

#include <memory>

#include "core/schemes/algorithm.h"
#include "core/schemes/sqisign/verifier_steps.h"

namespace isosign::sqisign {

class VerifyingScheme;

class KeyVerifier final : public Verifier {
 public:
  // Decodes a public key in the reference's encoding, and finds its basis. A
  // malformed key is INVALID_ARGUMENT.
  static Task<std::shared_ptr<const KeyVerifier>> Load(
      const VerifyingScheme& scheme, Bytes public_key);

  // Only Load should call this.
  KeyVerifier(const VerifyingScheme& scheme, Bytes public_key,
              const KeyRound& key);

  Task<Verdict> Verify(Statement statement, Bytes signature) const override;

  // Like Verify, but without copying its arguments. The caller must keep both
  // alive while it waits.
  Task<Verdict> Check(ByteView message, ByteView signature) const;

  // Computes the challenge for a commitment and a message under this key. The
  // caller must keep the message alive while it waits.
  Task<Integer> Challenge(Element commitment, ByteView message) const;

 private:
  const VerifyingScheme& scheme_;
  Bytes public_key_;
  KeyRound key_;
};

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_VERIFIER_H_
