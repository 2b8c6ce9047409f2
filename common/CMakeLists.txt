# The shared code that needs neither gRPC nor protobuf.
add_library(isosign_common_base STATIC
  caller_name.cc
  certificates.cc
  file_watcher.cc
  host_port.cc
  key_name.cc
  open_stream.cc
  policy.cc
  spiffe.cc
  text_file.cc
)
target_link_libraries(isosign_common_base PUBLIC
  isosign_core absl::time OpenSSL::SSL)

if(NOT ISOSIGN_BUILD_SERVICE)
  return()
endif()

find_package(CLI11 CONFIG REQUIRED)

add_library(isosign_common STATIC
  grpc_workarounds/error_text.cc
  grpc_workarounds/identity_file.cc
  grpc_workarounds/poller.cc
  tls.cc
  wire.cc
)
target_link_libraries(isosign_common PUBLIC isosign_common_base isosign_proto)

# The workarounds that only the server may link. inflate.cc would replace zlib's
# function in any program that calls it.
add_library(isosign_server_workarounds STATIC
  grpc_workarounds/inflate.cc
  grpc_workarounds/library_logs.cc
)
target_link_libraries(isosign_server_workarounds
  PUBLIC isosign_common PRIVATE ${CMAKE_DL_LIBS})

# flags.h, for the programs.
add_library(isosign_flags INTERFACE)
target_link_libraries(isosign_flags INTERFACE isosign_common CLI11::CLI11)
target_compile_definitions(isosign_flags INTERFACE
  ISOSIGN_VERSION="${PROJECT_VERSION}")
