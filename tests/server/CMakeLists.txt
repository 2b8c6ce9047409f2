# This test needs no gRPC, so the tsan preset runs it too.
isosign_test(store_threads_test
  SOURCES store_threads_test.cc LIBRARIES isosign_server_base)

if(NOT ISOSIGN_BUILD_SERVICE)
  return()
endif()

# The same test on PostgreSQL. It is not labelled heavy, so the asan preset runs it.
add_test(NAME store_threads_test_postgres
  COMMAND ${ISOSIGN_PYTHON} -B "${CMAKE_CURRENT_SOURCE_DIR}/with_postgres.py"
          $<TARGET_FILE:store_threads_test>)
set_tests_properties(store_threads_test_postgres PROPERTIES
  ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e")

# TestServer, for any test that needs a server.
add_library(isosign_test_server STATIC test_server.cc)
target_link_libraries(isosign_test_server PUBLIC isosign_server)
target_compile_definitions(isosign_test_server PRIVATE
  ISOSIGN_DEV_CERTS="${PROJECT_SOURCE_DIR}/scripts/dev-certs")

isosign_test(server_test
  SOURCES async_test.cc authorization_test.cc caller_name_test.cc
          connection_table_test.cc destruction_clock_test.cc keys_test.cc
          proofs_test.cc rounds_test.cc signatures_test.cc snapshot_test.cc tls_test.cc
  LIBRARIES isosign_test_server)
