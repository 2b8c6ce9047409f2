# The programs that ./run drives. They are built on demand.

if(ISOSIGN_SANITIZE STREQUAL "memory")
  add_executable(follow_secrets marks_msan.cc)
  target_link_options(follow_secrets PRIVATE
    LINKER:--wrap=EVP_DigestUpdate,--wrap=EVP_DigestFinalXOF)
else()
  add_executable(follow_secrets EXCLUDE_FROM_ALL marks_valgrind.cc)
endif()
target_sources(follow_secrets PRIVATE follow_secrets.cc planted.cc
  planted_integer.cc)
# This is integer::words::ShiftLeft, which planted_integer.cc stands in for.
target_link_options(follow_secrets PRIVATE
  LINKER:--wrap=_ZN7isosign7integer5words9ShiftLeftEPmimi)

add_executable(compare_timings EXCLUDE_FROM_ALL compare_timings.cc planted.cc)

foreach(program follow_secrets compare_timings)
  target_link_libraries(${program} PRIVATE isosign_test_support)
  set_target_properties(${program} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
endforeach()
