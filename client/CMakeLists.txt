add_library(isosign_client STATIC
  client.cc
  connection.cc
  pem.cc
  proof.cc
  trusted_key.cc
)
target_link_libraries(isosign_client PUBLIC
  isosign_common isosign_core isosign_proto)

add_subdirectory(cli)
