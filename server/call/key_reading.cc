#include "server/call/key_reading.h"

#include "server/keystore/caching/cached_store.h"

namespace isosign::server {

Async<std::vector<StoredKey>> AuthorizedListing::List(const std::string& after,
                                                      size_t limit) const {
  return permit_.store().Read(permit_.scope(),
                              [this, &after, limit](SealedStore& store) {
                                return store.List(names_, after, limit);
                              });
}

}  // namespace isosign::server
