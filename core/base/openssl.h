// Defines a smart pointer that owns an OpenSSL object.

#ifndef ISOSIGN_CORE_BASE_OPENSSL_H_
#define ISOSIGN_CORE_BASE_OPENSSL_H_

#include <memory>

namespace isosign {

// A deleter that calls the function `kFree`.
template <auto kFree>
struct FreeWith {
  template <class T>
  void operator()(T* object) const {
    kFree(object);
  }
};

// A unique_ptr that frees its object with `kFree`. An example of its use is
// Owned<EVP_PKEY, EVP_PKEY_free>.
template <class T, auto kFree>
using Owned = std::unique_ptr<T, FreeWith<kFree>>;

}  // namespace isosign

#endif  // ISOSIGN_CORE_BASE_OPENSSL_H_
