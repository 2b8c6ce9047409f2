// Where keys rest: the same rows and statements in either database. A store
// sees private keys only sealed.

#ifndef ISOSIGN_SERVER_KEYSTORE_STORE_H_
#define ISOSIGN_SERVER_KEYSTORE_STORE_H_

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "common/mutex.h"
#include "core/base/status_macros.h"
#include "server/keystore/database.h"
#include "server/keystore/records.h"

namespace isosign::server {

// The one row of the table `store`.
struct StoreHeader {
  Bytes sealed_store_keys;
  int64_t revision = 0;
};

struct RowCounts {
  int64_t keys = 0;
  int64_t versions = 0;
};

// The tables, through one connection. Beside the errors named, each call may
// give those of Database.
class Tables {
 public:
  explicit Tables(Database& database) : database_(database) {}

  Database& database() { return database_; }

  absl::StatusOr<StoreHeader> ReadHeader();
  // NOT_FOUND if there is none.
  absl::StatusOr<StoredKeyWithVersions> ReadKey(const std::string& name);
  // The first `limit` keys in `range` whose names follow `after`.
  absl::StatusOr<std::vector<StoredKey>> ListKeys(const NameRange& range,
                                                  const std::string& after,
                                                  size_t limit);
  // The names and numbers of the versions whose destruction is due at `now`.
  absl::StatusOr<std::vector<std::pair<std::string, uint32_t>>> ListDue(
      absl::Time now);
  absl::StatusOr<RowCounts> CountRows();

  // These add a row, or replace it.
  absl::Status PutStoreKeys(ByteView sealed);
  absl::Status PutKey(const StoredKey& key);
  absl::Status PutVersion(const std::string& name,
                          const StoredVersion& version);
  // Tells every replica that a key in its cache may have changed.
  absl::Status AdvanceRevision();

 private:
  Database& database_;
};

// Lends its connections to any thread, which waits if all are in use.
class Store {
 public:
  explicit Store(std::vector<std::unique_ptr<Database>> connections)
      : idle_(std::move(connections)) {}

  // Calls `body(Tables&)`, each of whose statements sees the latest commit.
  template <class Body, class Result = std::invoke_result_t<Body, Tables&>>
  Result Read(Body body) {
    const Loan connection = Borrow();
    Tables tables(*connection);
    return body(tables);
  }

  // The same in a transaction, beside which no server writes. It is durable if
  // this succeeds, and undone if `body` fails. After any other error it may be
  // either.
  template <class Body, class Result = std::invoke_result_t<Body, Tables&>>
  Result Write(Body body) {
    return Read([&](Tables& tables) {
      Result result = Commit<Result>(tables, body);
      if (!result.ok()) tables.database().RollBack();
      return result;
    });
  }

 private:
  struct GiveBack {
    Store* store;
    void operator()(Database* connection) const;
  };
  using Loan = std::unique_ptr<Database, GiveBack>;

  Loan Borrow();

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

#endif  // ISOSIGN_SERVER_KEYSTORE_STORE_H_
