add_library(isosign_client STATIC
  backup.cc
  backup_file.cc
  batch.cc
  client.cc
  connection.cc
  der_key.cc
  ecdsa_format.cc
  pem.cc
  poller.cc
  proof.cc
  retry.cc
  signature_form.cc
  text_encoding.cc
  trusted_key.cc
)
target_link_libraries(isosign_client PUBLIC
  isosign_common isosign_core isosign_proto)

# Most of a file's compile time is gRPC's headers, so the files that see them
# share one unit and the rest another, except where they are left alone for
# clang-tidy's sake.
if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  set_source_files_properties(
    backup.cc backup_file.cc batch.cc client.cc connection.cc poller.cc proof.cc
    retry.cc PROPERTIES UNITY_GROUP calls)
  set_source_files_properties(
    der_key.cc ecdsa_format.cc pem.cc signature_form.cc text_encoding.cc
    trusted_key.cc PROPERTIES UNITY_GROUP formats)
  set_target_properties(isosign_client PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endif()

add_subdirectory(cli)
