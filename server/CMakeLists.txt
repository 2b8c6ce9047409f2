find_package(gRPC CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(MicroHttpd REQUIRED IMPORTED_TARGET libmicrohttpd)
find_package(PostgreSQL REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(SQLite3 3.37 REQUIRED)

add_library(isosign_server STATIC
  algorithm_rules.cc
  async/budget.cc
  async/pause.cc
  async/scope.cc
  async/storage_pool.cc
  audit/audit_file.cc
  audit/audit_log.cc
  audit/audit_stream.cc
  audit/denied_lines.cc
  auth/live_policy.cc
  json_line.cc
  keystore/backup.cc
  keystore/destruction_clock.cc
  keystore/key.cc
  keystore/key_trial.cc
  keystore/keyring.cc
  keystore/lifecycle.cc
  keystore/master_key.cc
  keystore/merge.cc
  keystore/open.cc
  keystore/postgres.cc
  keystore/postgres_link.cc
  keystore/reaper.cc
  keystore/restore.cc
  keystore/schema.cc
  keystore/seal.cc
  keystore/sqlite.cc
  keystore/store.cc
  keystore/store_keys.cc
  keystore/vault.cc
  keystore/watch.cc
  library_logs.cc
  log.cc
  loss_monitor.cc
  metrics/metrics.cc
  metrics/metrics_port.cc
  net/connection.cc
  net/connection_table.cc
  net/listener.cc
  net/transport_memory.cc
  rpc/batches.cc
  rpc/call.cc
  rpc/changes.cc
  rpc/endpoint.cc
  rpc/health.cc
  rpc/inflate.cc
  rpc/keys.cc
  rpc/messages.cc
  rpc/proofs.cc
  rpc/reflection.cc
  rpc/services.cc
  rpc/signatures.cc
  rpc/status.cc
  rpc/store.cc
  rpc/stream.cc
  server.cc
)
target_compile_definitions(isosign_server PRIVATE
  ISOSIGN_VERSION="${PROJECT_VERSION}")
target_link_libraries(isosign_server
  PUBLIC isosign_common
  PRIVATE isosign_reflection_proto nlohmann_json::nlohmann_json
          PkgConfig::MicroHttpd PostgreSQL::PostgreSQL prometheus-cpp::core
          SQLite::SQLite3
          ${CMAKE_DL_LIBS})
target_precompile_headers(isosign_server PRIVATE
  ${ISOSIGN_COMMON_HEADERS} <grpcpp/grpcpp.h> <google/protobuf/message.h>)

add_executable(isosignd main.cc)
target_link_libraries(isosignd PRIVATE
  absl::synchronization isosign_flags isosign_server)
if(NOT ISOSIGN_SANITIZE)
  # It is nearly all CLI11, which runs once and compiles twice as fast so.
  target_compile_options(isosignd PRIVATE -O0 -U_FORTIFY_SOURCE)
endif()
