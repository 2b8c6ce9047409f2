find_package(CLI11 CONFIG REQUIRED)

add_library(isosign_common STATIC
  caller_name.cc
  certificates.cc
  file_watcher.cc
  host_port.cc
  key_name.cc
  open_stream.cc
  policy.cc
  spiffe.cc
  text_file.cc
  tls.cc
  wire.cc
)
target_link_libraries(isosign_common PUBLIC
  isosign_core isosign_proto absl::time OpenSSL::SSL)

# flags.h, for the programs.
add_library(isosign_flags INTERFACE)
target_link_libraries(isosign_flags INTERFACE isosign_common CLI11::CLI11)
target_compile_definitions(isosign_flags INTERFACE
  ISOSIGN_VERSION="${PROJECT_VERSION}")
