// Defines a logged-in session with the PKCS #11 token that a URI names. p11-kit
// loads the token's module.

#ifndef ISOSIGN_SERVER_KEYSTORE_PROVIDERS_TOKEN_SESSION_H_
#define ISOSIGN_SERVER_KEYSTORE_PROVIDERS_TOKEN_SESSION_H_

#include <p11-kit/p11-kit.h>

#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "common/mutex.h"
#include "core/base/secret.h"
#include "server/keystore/providers/token_uri.h"

namespace isosign::server {

// A session with one token. It is thread-safe, and runs one operation at a
// time. Its errors are FAILED_PRECONDITION, and name the token.
class TokenSession {
 public:
  // Only GenerateKey needs kReadWrite, of which a token may allow few or none.
  enum class Access { kReadOnly, kReadWrite };

  // Finds the one token that fits the URI, and logs in. A PIN that the token
  // has refused is never tried again by this process, and no PIN is tried if
  // the token says that a wrong one would lock it.
  static absl::StatusOr<std::shared_ptr<TokenSession>> Open(
      std::shared_ptr<const TokenUri> uri, Access access);
  ~TokenSession();

  // Returns the one secret key that fits the URI. Fails with NOT_FOUND if there
  // is none.
  absl::StatusOr<CK_OBJECT_HANDLE> FindKey();
  // Makes an AES-256 key with the URI's label and id, which can never leave the
  // token.
  absl::Status GenerateKey();
  // Checks that `key` is an AES-256 key, and returns whether the token would
  // let it be exported.
  absl::StatusOr<bool> CheckKey(CK_OBJECT_HANDLE key);

  // These run AES-GCM in the token. The tag is at the end of the ciphertext.
  // Decrypt fails with DATA_LOSS if it is wrong.
  absl::StatusOr<Bytes> Encrypt(CK_OBJECT_HANDLE key, ByteView nonce,
                                ByteView associated_data, const Secret& plain);
  absl::StatusOr<Secret> Decrypt(CK_OBJECT_HANDLE key, ByteView nonce,
                                 ByteView associated_data, ByteView ciphertext);

 private:
  explicit TokenSession(std::shared_ptr<const TokenUri> uri)
      : uri_(std::move(uri)) {}

  absl::Status LoadModules();
  // Sets `module_`, and returns the token's slot.
  absl::StatusOr<CK_SLOT_ID> FindToken(CK_TOKEN_INFO& token);
  absl::Status LogIn(const CK_TOKEN_INFO& token);

  absl::Status Failure(const std::string& why) const;
  // Converts the result of a PKCS #11 function. `action` follows "cannot".
  absl::Status Check(CK_RV result, const char* action) const;

  const std::shared_ptr<const TokenUri> uri_;
  // The module in the URI's module-path, or else all that p11-kit knows.
  CK_FUNCTION_LIST* named_module_ = nullptr;
  CK_FUNCTION_LIST** registered_modules_ = nullptr;
  // The one of them that has the token.
  CK_FUNCTION_LIST* module_ = nullptr;
  CK_SESSION_HANDLE session_ = CK_INVALID_HANDLE;
  Mutex mutex_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_PROVIDERS_TOKEN_SESSION_H_
