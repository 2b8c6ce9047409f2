isosign_test(api_test SOURCES offline_test.cc proofs_test.cc LIBRARIES isosign_core)
target_compile_definitions(api_test PRIVATE
  ISOSIGN_RELEASED="${PROJECT_SOURCE_DIR}/tests/released")

if(ISOSIGN_BUILD_SERVICE)
  isosign_test(api_client_test
    SOURCES client_test.cc LIBRARIES isosign_client isosign_test_server)
endif()
