find_package(GTest CONFIG REQUIRED)

function(isosign_test_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  # Tests spend their time in the libraries, and compile twice as fast so.
  target_compile_options(${name} PRIVATE -O0 -U_FORTIFY_SOURCE -pthread)
  # All share the precompiled headers of the first.
  if(name STREQUAL "batch_test")
    target_precompile_headers(${name} PRIVATE
      ${ISOSIGN_COMMON_HEADERS} <gmock/gmock.h>)
  else()
    target_precompile_headers(${name} REUSE_FROM batch_test)
  endif()
endfunction()

# A GoogleTest program. Tests with "Heavy" in their name run apart, under the
# label "heavy", so that slow builds can leave them out.
function(isosign_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  isosign_test_program(${name}
    SOURCES ${ARG_SOURCES} LIBRARIES ${ARG_LIBRARIES} GTest::gmock_main)
  add_test(NAME ${name} COMMAND ${name} --gtest_filter=-*Heavy*)
  foreach(source IN LISTS ARG_SOURCES)
    file(STRINGS ${source} heavy REGEX "^TEST.*Heavy")
    if(heavy)
      add_test(NAME ${name}_heavy COMMAND ${name} --gtest_filter=*Heavy*)
      set_tests_properties(${name}_heavy PROPERTIES LABELS heavy)
      break()
    endif()
  endforeach()
endfunction()

add_subdirectory(support)

isosign_test(batch_test
  SOURCES batch/admission_test.cc batch/engine_test.cc batch/executor_test.cc
          batch/fair_queue_test.cc batch/observed_time_test.cc batch/scalar_step_test.cc
  LIBRARIES isosign_test_support)
isosign_test(stack_test
  SOURCES batch/stack_meter.cc batch/stack_test.cc
  LIBRARIES isosign_test_support)
# This is isosign::WipeStack, whose calls stack_meter.cc intercepts.
target_link_options(stack_test PRIVATE LINKER:--wrap=_ZN7isosign9WipeStackEv)
isosign_test(arithmetic_test
  SOURCES curve/curve_test.cc field/backend_test.cc field/context_test.cc
          field/columns_test.cc field/differential_test.cc
          field/field_test.cc field/own_arithmetic_test.cc isogeny/walk_test.cc
  LIBRARIES isosign_test_support)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
  isosign_test(abi_test
    SOURCES field/abi_call.S field/abi_test.cc LIBRARIES isosign_core)
  set_source_files_properties(field/abi_call.S PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_test(NAME no_avx_leak
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/field/no_avx_leak.sh"
            "$<FILTER:$<TARGET_OBJECTS:isosign_kernels>,INCLUDE,ifma>")
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  add_executable(call_kernels arm64/call_kernels.cc)
  target_link_libraries(call_kernels PRIVATE isosign_kernels -static)
  target_include_directories(call_kernels PRIVATE "${PROJECT_SOURCE_DIR}")
  set_target_properties(call_kernels PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
endif()

add_subdirectory(api)
add_subdirectory(capi)
add_subdirectory(constant_time)
add_subdirectory(integer)
add_subdirectory(quaternion)
add_subdirectory(schemes)
add_subdirectory(sqisign)
add_subdirectory(theta)
add_subdirectory(torsion)

if(ISOSIGN_BUILD_SERVICE)
  add_subdirectory(client)
  add_subdirectory(e2e)
  add_subdirectory(server)
  add_subdirectory(loadtest)
  add_subdirectory(fuzz)
elseif(ISOSIGN_BUILD_SERVER_BASE)
  add_subdirectory(server)
endif()
