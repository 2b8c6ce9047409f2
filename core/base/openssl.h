// Ownership of OpenSSL's objects.

#ifndef ISOSIGN_CORE_BASE_OPENSSL_H_
#define ISOSIGN_CORE_BASE_OPENSSL_H_

#include <memory>

namespace isosign {

template <auto kFree>
struct FreeWith {
  template <class T>
  void operator()(T* object) const {
    kFree(object);
  }
};

// For example Owned<EVP_PKEY, EVP_PKEY_free>.
template <class T, auto kFree>
using Owned = std::unique_ptr<T, FreeWith<kFree>>;

}  // namespace isosign

#endif  // ISOSIGN_CORE_BASE_OPENSSL_H_
