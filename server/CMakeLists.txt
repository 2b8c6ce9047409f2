find_package(nlohmann_json CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(P11Kit REQUIRED IMPORTED_TARGET p11-kit-1)
find_package(PostgreSQL REQUIRED)
find_package(SQLite3 3.37 REQUIRED)

# The key store, the audit log, the policy and what they need. This library uses
# neither gRPC nor protobuf, so ThreadSanitizer can see all of its locks.
add_library(isosign_server_base STATIC
  async/budget.cc
  async/scope.cc
  async/storage_pool.cc
  async/timer.cc
  audit/audit_file.cc
  audit/audit_log.cc
  audit/audit_stream.cc
  audit/denied_lines.cc
  auth/live_policy.cc
  base/json_line.cc
  base/log.cc
  keystore/caching/cached_store.cc
  keystore/caching/store_poller.cc
  keystore/providers/command.cc
  keystore/providers/file.cc
  keystore/providers/key_text.cc
  keystore/providers/token.cc
  keystore/providers/token_session.cc
  keystore/providers/token_uri.cc
  keystore/sealing/backup.cc
  keystore/sealing/destruction_clock.cc
  keystore/sealing/key.cc
  keystore/sealing/key_details.cc
  keystore/sealing/key_draft.cc
  keystore/sealing/keyring.cc
  keystore/sealing/lifecycle.cc
  keystore/sealing/listing.cc
  keystore/sealing/master_key_change.cc
  keystore/sealing/merge.cc
  keystore/sealing/restore.cc
  keystore/sealing/seal.cc
  keystore/sealing/sealed_store.cc
  keystore/sealing/store_keys.cc
  keystore/sealing/wrapping_keys.cc
  keystore/sql/postgres.cc
  keystore/sql/postgres_link.cc
  keystore/sql/schema.cc
  keystore/sql/sql_store.cc
  keystore/sql/sqlite.cc
  keystore/sql/tables.cc
)
target_link_libraries(isosign_server_base
  PUBLIC isosign_common_base PkgConfig::P11Kit
  PRIVATE nlohmann_json::nlohmann_json PostgreSQL::PostgreSQL SQLite::SQLite3)
target_precompile_headers(isosign_server_base PRIVATE ${ISOSIGN_COMMON_HEADERS})
isosign_compile_together(isosign_server_base
  "^(async|keystore/caching)/" "^(audit|auth|base|config)/" "^keystore/sealing/"
  "^keystore/providers/" "^keystore/sql/")

if(NOT ISOSIGN_BUILD_SERVICE)
  return()
endif()

pkg_check_modules(MicroHttpd REQUIRED IMPORTED_TARGET libmicrohttpd)
find_package(prometheus-cpp CONFIG REQUIRED)

add_library(isosign_server STATIC
  call/call.cc
  call/importing.cc
  call/key_changes.cc
  call/key_reading.cc
  call/key_trial.cc
  call/permit.cc
  call/proving.cc
  call/resources.cc
  call/signing.cc
  call/statement_input.cc
  call/status.cc
  call/whole_store.cc
  config/algorithm_rules.cc
  handlers/batches.cc
  handlers/changes.cc
  handlers/imports.cc
  handlers/keys.cc
  handlers/messages.cc
  handlers/proofs.cc
  handlers/signatures.cc
  handlers/store.cc
  maintenance/loss_monitor.cc
  maintenance/reaper.cc
  maintenance/rotator.cc
  metrics/metrics.cc
  net/connection.cc
  net/connection_table.cc
  net/http_port.cc
  net/listener.cc
  net/transport_memory.cc
  open_store.cc
  rpc/endpoint.cc
  rpc/health.cc
  rpc/reflection.cc
  rpc/services.cc
  rpc/stream.cc
  server.cc
)
target_compile_definitions(isosign_server PRIVATE
  ISOSIGN_VERSION="${PROJECT_VERSION}")
target_link_libraries(isosign_server
  PUBLIC isosign_server_base isosign_common
  PRIVATE isosign_reflection_proto isosign_server_workarounds
          PkgConfig::MicroHttpd prometheus-cpp::core)
target_precompile_headers(isosign_server PRIVATE
  ${ISOSIGN_COMMON_HEADERS} <grpcpp/grpcpp.h> <google/protobuf/message.h>)
isosign_compile_together(isosign_server
  "^call/" "^handlers/" "^(maintenance|metrics)/" "^rpc/")

add_executable(isosignd flags.cc main.cc)
target_link_libraries(isosignd PRIVATE
  absl::synchronization isosign_flags isosign_server)
# flags.cc is nearly all CLI11, which runs once. -O1 compiles it faster than -O2,
# and is enough for _FORTIFY_SOURCE.
set_source_files_properties(flags.cc PROPERTIES
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-O1>")
