find_package(gRPC CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)

add_library(isosign_server STATIC
  address.cc
  async/refusal.cc
  async/scope.cc
  async/storage_thread.cc
  keystore/key.cc
  keystore/keyring.cc
  keystore/master_key.cc
  keystore/sqlite.cc
  keystore/sqlite_store.cc
  log.cc
  metrics/metrics.cc
  rpc/call.cc
  rpc/endpoint.cc
  rpc/keys.cc
  rpc/messages.cc
  rpc/proofs.cc
  rpc/signatures.cc
  server.cc
)
target_compile_definitions(isosign_server PRIVATE
  ISOSIGN_VERSION="${PROJECT_VERSION}")
target_link_libraries(isosign_server
  PUBLIC isosign_common
  PRIVATE gRPC::grpc++_reflection nlohmann_json::nlohmann_json
          prometheus-cpp::pull SQLite::SQLite3)
target_precompile_headers(isosign_server PRIVATE
  ${ISOSIGN_COMMON_HEADERS} <grpcpp/grpcpp.h> <google/protobuf/message.h>)

add_executable(isosignd main.cc)
target_link_libraries(isosignd PRIVATE
  absl::synchronization isosign_flags isosign_server)
if(NOT ISOSIGN_SANITIZE)
  # It is nearly all CLI11, which runs once and compiles twice as fast so.
  target_compile_options(isosignd PRIVATE -O0 -U_FORTIFY_SOURCE)
endif()
