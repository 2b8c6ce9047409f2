# The language, warnings, hardening and sanitizers that every target shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG -D_FORTIFY_SOURCE=2")

# The checked build keeps assertions, and with them the range checks of the
# field kernels. Under sanitizers, optimising takes longer than it saves except
# in the arithmetic, which asks for ISOSIGN_HOT_OPTIONS.
set(CMAKE_CXX_FLAGS_CHECKED "-O0 -g1 -D_GLIBCXX_ASSERTIONS")
set(ISOSIGN_HOT_OPTIONS "$<$<CONFIG:Checked>:-O1>")

add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CXX>:-fstack-protector-strong>"
  "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wthread-safety;-Werror=thread-safety>")
add_link_options(LINKER:-z,relro,-z,now)

if(ISOSIGN_SANITIZE)
  add_compile_options(-fsanitize=${ISOSIGN_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ISOSIGN_SANITIZE})
endif()

# The fuzzers need speed, and learn nothing from code that has no branches.
if(ISOSIGN_SANITIZE MATCHES "fuzzer")
  set(ISOSIGN_HOT_OPTIONS -O1 -fno-sanitize=fuzzer-no-link)
endif()

# MemorySanitizer is here to follow secrets, so nothing else is undefined to it,
# and passing a secret is no fault. It does not see through fortified copies.
if(ISOSIGN_SANITIZE STREQUAL "memory")
  add_compile_definitions(ISOSIGN_MEMORY_SANITIZER)
  add_compile_options(-g1 -U_FORTIFY_SOURCE -fno-sanitize-memory-param-retval
    -fno-sanitize-memory-use-after-dtor "SHELL:-mllvm -msan-poison-stack=0"
    "SHELL:-mllvm -msan-poison-undef=0")
endif()

# Parsing these is half of a file's compile time, so the large targets precompile
# them. The lint preset does not, and so finds a missing include.
set(ISOSIGN_COMMON_HEADERS
  <algorithm> <chrono> <functional> <future> <map> <memory> <mutex> <span>
  <string> <vector> <absl/status/statusor.h> <absl/strings/str_cat.h>
  <openssl/evp.h>)

# Compiles the sources of `target` that match each pattern as one unit. Most of a
# file's compile time is its headers and their templates, so this keeps the
# quickstart within its time. Names in unnamed namespaces must differ within a
# unit. The lint preset keeps the files apart, for clang-tidy.
function(isosign_compile_together target)
  if(CMAKE_DISABLE_PRECOMPILE_HEADERS)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # g++ takes each file of a unit for a header, and so warns about its local types.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>")
  foreach(pattern IN LISTS ARGN)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "${pattern}")
    string(REGEX REPLACE "[^a-z]" "" group "${pattern}")
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
