add_library(isosign_client STATIC
  ../api/client.cc
  backup.cc
  backup_file.cc
  batch.cc
  client.cc
  connection.cc
  proof.cc
  proof_messages.cc
  retry.cc
  trusted_key.cc
)
target_link_libraries(isosign_client PUBLIC
  isosign_common isosign_core isosign_proto)

# Most of a file's compile time is gRPC's headers, so the files share one unit,
# except where they are left alone for clang-tidy's sake. trusted_key.cc stays
# apart, since it brings the signers into any program that links it.
if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  set_source_files_properties(trusted_key.cc PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON)
  set_target_properties(isosign_client PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()

add_subdirectory(programs)
add_subdirectory(cli)
