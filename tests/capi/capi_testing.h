// Helpers for the tests of the C interface.

#ifndef ISOSIGN_TESTS_CAPI_CAPI_TESTING_H_
#define ISOSIGN_TESTS_CAPI_CAPI_TESTING_H_

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <string_view>

#include "core/base/openssl.h"
#include "isosign/isosign.h"
#include "isosign/sign.h"
#include "tests/api/api_testing.h"

namespace isosign::capi {

using KeyHandle = Owned<isosign_public_key, isosign_public_key_free>;
using ProofHandle = Owned<isosign_proof, isosign_proof_free>;

inline isosign_bytes BytesOf(std::string_view text) {
  return {text.data(), text.size()};
}

inline std::string TextOf(isosign_bytes bytes) {
  return {static_cast<const char*>(bytes.data), bytes.size};
}

// Matches a reason with this cause, whose text contains `part`.
MATCHER_P2(HasCause, cause, part, "") {
  *result_listener << "whose cause is " << arg.cause << ": " << arg.text;
  return arg.cause == cause &&
         std::string_view(arg.text).find(part) != std::string_view::npos;
}

inline KeyHandle Load(std::string_view file, uint32_t flags = 0) {
  isosign_reason error;
  KeyHandle key(isosign_public_key_load(BytesOf(file), nullptr, flags, &error));
  EXPECT_THAT(error, HasCause(ISOSIGN_CAUSE_NONE, ""));
  return key;
}

// A new key, with its public half loaded through the C interface, and its
// signature of "order".
struct SignedOrder {
  explicit SignedOrder(const char* algorithm)
      : signer(api::PrivateKey::Generate(api::SharedContext(), algorithm)
                   .value()) {}

  isosign_signed_message item(std::string_view message = "order") const {
    return {.message = BytesOf(message), .signature = BytesOf(signature)};
  }

  const api::PrivateKey signer;
  const std::string pem = signer.public_key().ToPem();
  const std::string signature = api::Sign(signer, {"order"}).value();
  const KeyHandle key = Load(pem);
};

}  // namespace isosign::capi

#endif  // ISOSIGN_TESTS_CAPI_CAPI_TESTING_H_
