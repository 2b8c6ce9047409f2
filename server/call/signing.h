// Declares what the permissions to sign and to verify allow.

#ifndef ISOSIGN_SERVER_CALL_SIGNING_H_
#define ISOSIGN_SERVER_CALL_SIGNING_H_

#include <cstdint>
#include <string>
#include <utility>

#include "core/verify/signature_format.h"
#include "server/call/permit.h"
#include "server/call/statement_input.h"

namespace isosign::server {

// A new signature, and what made it.
struct SignResult {
  const AlgorithmInfo* algorithm;
  uint32_t version;
  Bytes signature;
};

// A signature to check, and what it is claimed to be of.
struct VerifyInput {
  StatementInput statement;
  ByteView signature;
  SignatureFormat format = SignatureFormat::kDefault;
  // The algorithm that the caller expects. It may be empty.
  std::string algorithm;
  // The version to check under. 0 lets the signature choose.
  uint32_t version = 0;
};

// The verdict on a signature.
struct VerifyResult {
  const AlgorithmInfo* algorithm;
  Verdict verdict;
  // The version that the verdict is about, or 0 if it is about no single one.
  uint32_t version = 0;
  // Whether the signature names a key other than the ones that were tried.
  bool unknown_key = false;
};

// Signs with one key.
template <>
class Authorized<Permission::kSign> {
 public:
  // Signs with the given version, or with the current one if it is 0.
  Async<SignResult> Sign(uint32_t version_number, const StatementInput& input,
                         SignatureFormat format) const;

 private:
  friend class Call;
  explicit Authorized(Permit permit) : permit_(std::move(permit)) {}

  Permit permit_;
};

// Verifies with one key.
template <>
class Authorized<Permission::kVerify> {
 public:
  // Checks a signature. An invalid one is a verdict, and not an error.
  Async<VerifyResult> Verify(const VerifyInput& input) const;

 private:
  friend class Call;
  explicit Authorized(Permit permit) : permit_(std::move(permit)) {}

  Permit permit_;
};

// Verifies with public keys that the caller supplies.
template <>
class Authorized<Permission::kVerifySupplied> {
 public:
  // Checks a signature. An invalid one is a verdict, and not an error.
  Async<VerifyResult> Verify(ByteView supplied_key,
                             const VerifyInput& input) const;

 private:
  friend class Call;
  explicit Authorized(Permit permit) : permit_(std::move(permit)) {}

  Permit permit_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_CALL_SIGNING_H_
