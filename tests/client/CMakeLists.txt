isosign_test(client_test
  SOURCES backup_file_test.cc client_test.cc proof_test.cc public_key_test.cc
          retry_test.cc
  LIBRARIES isosign_client)
target_compile_definitions(client_test PRIVATE
  ISOSIGN_DEV_CERTS="${PROJECT_SOURCE_DIR}/scripts/dev-certs")
