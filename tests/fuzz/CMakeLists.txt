# A libFuzzer program for each parser. ./run builds and drives them.

add_library(fuzz_support OBJECT EXCLUDE_FROM_ALL fuzzer.cc)
target_link_libraries(fuzz_support PUBLIC isosign_test_support)

function(isosign_fuzzer name)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cc)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/fuzzers")
  add_dependencies(fuzzers fuzz_${name})
endfunction()

add_custom_target(fuzzers)
isosign_fuzzer(signature)
isosign_fuzzer(key)
isosign_fuzzer(proof)
isosign_fuzzer(moves isosign_client isosign_test_server)
isosign_fuzzer(backup isosign_client isosign_test_server)
isosign_fuzzer(request isosign_client isosign_test_server)
isosign_fuzzer(policy isosign_common_base)
isosign_fuzzer(text_file isosign_client isosign_flags isosign_test_server)
