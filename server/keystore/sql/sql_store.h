// Defines the bottom layer of the key store: connections and transactions. This
// layer sees private keys only sealed.

#ifndef ISOSIGN_SERVER_KEYSTORE_SQL_SQL_STORE_H_
#define ISOSIGN_SERVER_KEYSTORE_SQL_SQL_STORE_H_

#include <condition_variable>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "common/mutex.h"
#include "core/base/status_macros.h"
#include "server/keystore/sql/database.h"
#include "server/keystore/sql/tables.h"

namespace isosign::server {

// A pool of connections. It is thread-safe, and a thread waits if all are in
// use.
class SqlStore {
 public:
  explicit SqlStore(std::vector<std::unique_ptr<Database>> connections)
      : idle_(std::move(connections)) {}

  // Calls `body(Tables&)`, each of whose statements sees the latest commit.
  template <class Body, class Result = std::invoke_result_t<Body, Tables&>>
  Result Read(Body body) {
    const Borrowed connection = Borrow();
    Tables tables(*connection);
    return body(tables);
  }

  // Calls `body` in a transaction, during which no other server writes. The
  // change is durable if this succeeds, and undone if `body` fails. After any
  // other error it may be either.
  template <class Body, class Result = std::invoke_result_t<Body, Tables&>>
  Result Write(Body body) {
    return Read([&](Tables& tables) {
      Result result = Commit<Result>(tables, body);
      if (!result.ok()) tables.database().RollBack();
      return result;
    });
  }

 private:
  struct Release {
    SqlStore* store;
    void operator()(Database* connection) const;
  };
  using Borrowed = std::unique_ptr<Database, Release>;

  Borrowed Borrow();

  template <class Result, class Body>
  static Result Commit(Tables& tables, Body& body) {
    ISOSIGN_RETURN_IF_ERROR(tables.database().BeginWrite());
    Result result = body(tables);
    if (result.ok()) {
      ISOSIGN_RETURN_IF_ERROR(tables.database().RunScript("COMMIT"));
    }
    return result;
  }

  Mutex mutex_;
  std::condition_variable_any returned_;
  std::vector<std::unique_ptr<Database>> idle_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SQL_SQL_STORE_H_
