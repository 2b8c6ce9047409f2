# The core gives the tests a signer. The shared library has its own copy of it.
isosign_test(capi_test
  SOURCES fork_test.cc proofs_test.cc verify_test.cc
  LIBRARIES isosign_c isosign_core)
target_compile_definitions(capi_test PRIVATE
  ISOSIGN_RELEASED="${PROJECT_SOURCE_DIR}/tests/released")
isosign_compile_together(capi_test "_test")
