// Defines a guard that restores OpenSSL's error queue at the end of a scope.

#ifndef ISOSIGN_CORE_SCHEMES_STANDARD_ERROR_SCOPE_H_
#define ISOSIGN_CORE_SCHEMES_STANDARD_ERROR_SCOPE_H_

#include <openssl/err.h>

namespace isosign {

// Discards the errors that OpenSSL queues during this object's lifetime. The
// queue belongs to the thread, so TLS code would otherwise mistake an entry
// that a bad signature left for its own error. Do not hold one across a
// co_await, which may change the thread.
class OpenSslErrorScope {
 public:
  OpenSslErrorScope() { ERR_set_mark(); }
  ~OpenSslErrorScope() { ERR_pop_to_mark(); }
  OpenSslErrorScope(const OpenSslErrorScope&) = delete;
  OpenSslErrorScope& operator=(const OpenSslErrorScope&) = delete;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_STANDARD_ERROR_SCOPE_H_
