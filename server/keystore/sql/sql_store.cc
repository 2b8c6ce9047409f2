#include "server/keystore/sql/sql_store.h"

namespace isosign::server {

SqlStore::Borrowed SqlStore::Borrow() {
  const MutexLock lock(mutex_);
  while (idle_.empty()) returned_.wait(mutex_);
  // Take the one that was used last, so that a quiet server opens few.
  Borrowed held(idle_.back().release(), {this});
  idle_.pop_back();
  return held;
}

void SqlStore::Release::operator()(Database* connection) const {
  const MutexLock lock(store->mutex_);
  store->idle_.emplace_back(connection);
  store->returned_.notify_one();
}

}  // namespace isosign::server
