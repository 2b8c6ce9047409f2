// Keeps OpenSSL's error queue as it was found.

#ifndef ISOSIGN_CORE_SCHEMES_STANDARD_ERROR_SCOPE_H_
#define ISOSIGN_CORE_SCHEMES_STANDARD_ERROR_SCOPE_H_

#include <openssl/err.h>

namespace isosign {

// Drops the errors that OpenSSL queues while it lives. The queue belongs to the
// thread, and TLS would take an entry left by a bad signature for its own. Do
// not hold one across a co_await, which may change the thread.
class OpenSslErrorScope {
 public:
  OpenSslErrorScope() { ERR_set_mark(); }
  ~OpenSslErrorScope() { ERR_pop_to_mark(); }
  OpenSslErrorScope(const OpenSslErrorScope&) = delete;
  OpenSslErrorScope& operator=(const OpenSslErrorScope&) = delete;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_STANDARD_ERROR_SCOPE_H_
