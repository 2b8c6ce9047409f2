add_library(isosign_test_support STATIC backends.cc oracle.cc values.cc)
target_link_libraries(isosign_test_support PUBLIC isosign_core GTest::gmock)
target_compile_definitions(isosign_test_support PRIVATE
  ISOSIGN_NO_UNROLL ISOSIGN_ORACLE="${CMAKE_CURRENT_SOURCE_DIR}/oracle.gp")
set_source_files_properties(backends.cc PROPERTIES
  COMPILE_OPTIONS "-fno-strict-aliasing;${ISOSIGN_HOT_OPTIONS}")
