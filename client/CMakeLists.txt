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

# trusted_key.cc stays apart, since it brings the signers into any program that
# links it.
isosign_compile_together(isosign_client "backup|batch|client|connection|proof|retry")

add_subdirectory(programs)
add_subdirectory(cli)
