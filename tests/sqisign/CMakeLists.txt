isosign_test(sqisign_test
  SOURCES conventions_test.cc known_answers_test.cc records.cc refusal_test.cc
          signer_test.cc stream_test.cc toy_refusal_test.cc
  LIBRARIES isosign_test_support)
target_compile_definitions(sqisign_test PRIVATE
  ISOSIGN_TOY_REFUSALS="${CMAKE_CURRENT_SOURCE_DIR}/toy_refusals.txt")

# .ci/deep runs this one at length. Here it shows that it still works.
isosign_test_program(sign_at_scale SOURCES sign_at_scale.cc
  LIBRARIES isosign_test_support)
add_test(NAME sign_at_scale COMMAND sign_at_scale p324 4 4)
set_tests_properties(sign_at_scale PROPERTIES LABELS heavy)
