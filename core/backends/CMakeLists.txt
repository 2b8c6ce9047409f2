# The code that is compiled once for each prime.

add_library(isosign_kernels OBJECT portable.cc)
target_include_directories(isosign_kernels PRIVATE "${PROJECT_SOURCE_DIR}")
# Columns of limbs are read as the typed structures of the formulas. No kernel
# has a variable index, so there is nothing for a stack canary to catch.
target_compile_options(isosign_kernels PRIVATE ${ISOSIGN_HOT_OPTIONS}
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-strict-aliasing;-fno-stack-protector>")

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
  set(generator "${PROJECT_SOURCE_DIR}/asm/mulx.py")
  set(primes "${PROJECT_SOURCE_DIR}/core/field/primes.def")
  add_custom_command(
    OUTPUT mulx_routines.S
    COMMAND Python3::Interpreter "${generator}" "${primes}" mulx_routines.S
    DEPENDS "${generator}" "${primes}"
    VERBATIM)
  target_sources(isosign_kernels PRIVATE ifma.cc mulx.cc mulx_routines.S)
  set_source_files_properties(ifma.cc PROPERTIES
    COMPILE_OPTIONS "-mavx512f;-mavx512ifma")
endif()
