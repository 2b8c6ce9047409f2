# The code that is compiled once for each prime.

add_library(isosign_kernels OBJECT portable.cc)
target_include_directories(isosign_kernels PRIVATE "${PROJECT_SOURCE_DIR}")
# Columns of limbs are read as the typed structures of the formulas. No kernel
# has a variable index, so there is nothing for a stack canary to catch.
target_compile_options(isosign_kernels PRIVATE ${ISOSIGN_HOT_OPTIONS}
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-strict-aliasing;-fno-stack-protector>")

# A backend whose products are written by asm/NAME.py.
function(isosign_assembly_backend name)
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
  set(generator "${PROJECT_SOURCE_DIR}/asm/${name}.py")
  set(primes "${PROJECT_SOURCE_DIR}/core/field/primes.def"
             "${PROJECT_SOURCE_DIR}/core/field/theta_primes.def")
  add_custom_command(
    OUTPUT ${name}_routines.S
    COMMAND Python3::Interpreter -B "${generator}" ${primes} ${name}_routines.S
    DEPENDS "${generator}" "${PROJECT_SOURCE_DIR}/asm/generator.py" ${primes}
    VERBATIM)
  target_sources(isosign_kernels PRIVATE ${name}.cc ${name}_routines.S)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  isosign_assembly_backend(mulx)
  target_sources(isosign_kernels PRIVATE ifma.cc)
  set_source_files_properties(ifma.cc PROPERTIES
    COMPILE_OPTIONS "-mavx512f;-mavx512ifma")
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  isosign_assembly_backend(arm64)
endif()
