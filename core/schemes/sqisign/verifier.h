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
  // `public_key` is in the reference's encoding. A malformed one is
  // INVALID_ARGUMENT.
  static Task<std::shared_ptr<const KeyVerifier>> Load(
      const VerifyingScheme& scheme, Bytes public_key);

  // For Load alone.
  KeyVerifier(const VerifyingScheme& scheme, Bytes public_key,
              const KeyRound& key);

  Task<Verdict> Verify(Statement statement, Bytes signature) const override;

  // The same without copies. The caller keeps both alive while it waits.
  Task<Verdict> Check(ByteView message, ByteView signature) const;

  // The challenge for a commitment under this key. The caller keeps the message
  // alive while it waits.
  Task<Integer> Challenge(Element commitment, ByteView message) const;

 private:
  const VerifyingScheme& scheme_;
  Bytes public_key_;
  KeyRound key_;
};

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_VERIFIER_H_
