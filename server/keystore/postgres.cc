#include "server/keystore/postgres.h"

#include <endian.h>
#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/openssl.h"
#include "core/base/status_macros.h"

namespace isosign::server {
namespace {

using Clock = std::chrono::steady_clock;
using Result = Owned<PGresult, PQclear>;

// TCP's own limits do not notice a server that is frozen.
constexpr std::chrono::seconds kAnswerTime{3};

// The timeouts end what we have given up on, and free the writers' lock of a
// replica that is cut off. Commits are synced, whatever the database's default.
constexpr char kSettings[] =
    "SET statement_timeout = '3s';"
    "SET idle_in_transaction_session_timeout = '2s';"
    "SELECT set_config('synchronous_commit', 'on', false) "
    "WHERE current_setting('synchronous_commit') = 'off'";

// Each statement after the lock sees all that earlier writers committed. The
// lock's number is "isos".
constexpr char kBeginWrite[] =
    "BEGIN ISOLATION LEVEL READ COMMITTED;"
    "SELECT pg_advisory_xact_lock(1769172851)";

constexpr int kBinary = 1;

// A parameter in PostgreSQL's binary form. The types are those of pg_type.
struct Encoder {
  using Encoded = std::pair<Oid, std::string>;

  Encoded operator()(int64_t number) const {
    const uint64_t big = htobe64(number);
    return {20, std::string(reinterpret_cast<const char*>(&big), sizeof big)};
  }
  Encoded operator()(const std::string& text) const { return {25, text}; }
  Encoded operator()(ByteView blob) const { return {17, ToString(blob)}; }
};

class PostgresRow final : public Row {
 public:
  PostgresRow(const PGresult* result, int row) : result_(result), row_(row) {}

  int64_t Integer(int column) const override {
    uint64_t number = 0;
    for (const uint8_t byte : Blob(column)) number = number << 8 | byte;
    return static_cast<int64_t>(number);
  }
  Bytes Blob(int column) const override {
    const char* data = PQgetvalue(result_, row_, column);
    return {data, data + PQgetlength(result_, row_, column)};
  }

 private:
  const PGresult* result_;
  int row_;
};

// The first line of a message; the others may repeat a statement or a row.
std::string FirstLine(const char* message) {
  return {message, std::strcspn(message, "\n")};
}

class Postgres final : public Database {
 public:
  explicit Postgres(std::string connection_string)
      : connection_string_(std::move(connection_string)) {}

  Dialect dialect() const override {
    return {"text COLLATE \"C\"", "bigint", "bytea", ""};
  }

  absl::Status Run(const char* sql, Parameters parameters,
                   const OnRow& on_row) override {
    std::vector<Encoder::Encoded> encoded;
    for (const auto& parameter : parameters) {
      encoded.push_back(std::visit(Encoder(), parameter));
    }
    std::vector<Oid> types;
    std::vector<const char*> values;
    std::vector<int> sizes;
    for (const auto& [type, value] : encoded) {
      types.push_back(type);
      values.push_back(value.data());
      sizes.push_back(static_cast<int>(value.size()));
    }
    const std::vector<int> formats(encoded.size(), kBinary);
    ISOSIGN_RETURN_IF_ERROR(Prepare());
    return Finish(
        PQsendQueryParams(link_.get(), sql, encoded.size(), types.data(),
                          values.data(), sizes.data(), formats.data(), kBinary),
        on_row);
  }

  absl::Status RunScript(const std::string& sql) override {
    ISOSIGN_RETURN_IF_ERROR(Prepare());
    return Finish(PQsendQuery(link_.get(), sql.c_str()), nullptr);
  }

  absl::Status BeginWrite() override { return RunScript(kBeginWrite); }

  void RollBack() override {
    // The server does so by itself for a connection that has gone.
    if (link_ != nullptr) RunScript("ROLLBACK").IgnoreError();
  }

  absl::StatusOr<int64_t> ReadSchemaVersion() override {
    // Unlike to_regclass, this sees a table that was made while we waited for
    // the writers' lock.
    ISOSIGN_ASSIGN_OR_RETURN(
        const int64_t tables,
        ReadNumber("SELECT count(*) FROM pg_class WHERE relname = "
                   "'schema_version' AND pg_table_is_visible(oid)"));
    if (tables == 0) return 0;
    return ReadNumber("SELECT version FROM schema_version");
  }

  absl::Status WriteSchemaVersion(int64_t version) override {
    ISOSIGN_RETURN_IF_ERROR(RunScript(
        "CREATE TABLE IF NOT EXISTS schema_version (version bigint NOT NULL);"
        "DELETE FROM schema_version"));
    return Run("INSERT INTO schema_version VALUES ($1)", {version}, nullptr);
  }

 private:
  // Sees that there is a connection, as far as is known a live one.
  absl::Status Prepare() {
    if (link_ != nullptr) {
      if (PQtransactionStatus(link_.get()) != PQTRANS_IDLE) {
        return absl::OkStatus();
      }
      // To an idle client, a server speaks only as it closes the connection.
      pollfd socket = {.fd = PQsocket(link_.get()), .events = POLLIN};
      if (poll(&socket, 1, 0) == 0) return absl::OkStatus();
    }
    // The connection string overrides what stands before it. A standby would
    // answer from the past.
    const std::pair<const char*, const char*> settings[] = {
        {"connect_timeout", "2"},
        {"fallback_application_name", "isosignd"},
        {"dbname", connection_string_.c_str()},
        {"target_session_attrs", "read-write"},
        {nullptr, nullptr}};
    std::vector<const char*> names;
    std::vector<const char*> values;
    for (const auto& [name, value] : settings) {
      names.push_back(name);
      values.push_back(value);
    }
    // Notices would go to standard error, which is the log, and some come
    // while connecting. PQreset connects with the processor already in place,
    // and unlike PQconnectPoll it heeds connect_timeout.
    link_.reset(
        PQconnectStartParams(names.data(), values.data(), /*expand_dbname=*/1));
    PQsetNoticeProcessor(link_.get(), [](void*, const char*) {}, nullptr);
    if (PQstatus(link_.get()) != CONNECTION_BAD) PQreset(link_.get());
    if (PQstatus(link_.get()) != CONNECTION_OK ||
        PQsetnonblocking(link_.get(), 1) != 0) {
      return Disconnect();
    }
    absl::Status status = Finish(PQsendQuery(link_.get(), kSettings), nullptr);
    if (!status.ok()) link_.reset();
    return status;
  }

  absl::Status Disconnect() {
    const std::string cause = FirstLine(PQerrorMessage(link_.get()));
    link_.reset();
    return StoreFailed(cause);
  }

  // Until PQgetResult would not block.
  absl::Status Await(Clock::time_point deadline) {
    while (true) {
      const int unsent = PQflush(link_.get());
      if (unsent < 0) return Disconnect();
      if (unsent == 0 && PQisBusy(link_.get()) == 0) return absl::OkStatus();
      pollfd socket = {.fd = PQsocket(link_.get()), .events = POLLIN};
      if (unsent > 0) socket.events |= POLLOUT;
      const auto left =
          std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
      if (poll(&socket, 1, std::max<int>(left.count(), 0)) == 0) {
        link_.reset();
        return StoreFailed(absl::StrCat("the database gave no answer in ",
                                        kAnswerTime.count(), " s"));
      }
      if (PQconsumeInput(link_.get()) == 0) return Disconnect();
    }
  }

  // Reads all the results of what was `sent`.
  absl::Status Finish(int sent, const OnRow& on_row) {
    if (sent == 0) return Disconnect();
    const Clock::time_point deadline = Clock::now() + kAnswerTime;
    absl::Status status;
    while (true) {
      status.Update(Await(deadline));
      if (link_ == nullptr) return status;
      const Result result(PQgetResult(link_.get()));
      if (result == nullptr) break;
      status.Update(StatusOf(result.get()));
      for (int row = 0; on_row && row < PQntuples(result.get()); ++row) {
        on_row(PostgresRow(result.get(), row));
      }
    }
    // The server may have become a standby, for one.
    if (!status.ok()) link_.reset();
    return status;
  }

  static absl::Status StatusOf(const PGresult* result) {
    const ExecStatusType outcome = PQresultStatus(result);
    if (outcome == PGRES_COMMAND_OK || outcome == PGRES_TUPLES_OK) {
      return absl::OkStatus();
    }
    // Class 23 is a broken constraint, and the other two are corruption.
    const char* field = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const std::string state = field ? field : "";
    const bool damaged =
        state.starts_with("23") || state == "XX001" || state == "XX002";
    return (damaged ? StoreDamaged
                    : StoreFailed)(FirstLine(PQresultErrorMessage(result)));
  }

  const std::string connection_string_;
  Owned<PGconn, PQfinish> link_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> OpenPostgres(
    const std::string& connection_string) {
  // libpq's own message would quote the string.
  const Owned<PQconninfoOption, PQconninfoFree> parsed(
      PQconninfoParse(connection_string.c_str(), nullptr));
  if (parsed == nullptr) {
    return absl::InvalidArgumentError(
        "--database is not a libpq connection string, such as "
        "postgresql://USER@HOST/DATABASE");
  }
  return std::make_unique<Postgres>(connection_string);
}

}  // namespace isosign::server
