cmake_minimum_required(VERSION 3.25)
project(isosign VERSION 0.1.0 LANGUAGES C CXX ASM)

option(ISOSIGN_BUILD_SERVICE "Build the server, the client and the harness" ON)
option(ISOSIGN_BUILD_SERVER_BASE
  "Without the service, still build the parts of the server that need no gRPC" OFF)
option(ISOSIGN_BUILD_TESTS "Build the tests and the microbenchmarks" OFF)
option(ISOSIGN_BUILD_EXAMPLES "Build the examples and the frozen programs" OFF)
set(ISOSIGN_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

include(cmake/Compiler.cmake)

find_package(absl CONFIG REQUIRED)
find_package(OpenSSL 3.0 REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(core)
add_subdirectory(capi)

if(ISOSIGN_BUILD_SERVICE)
  include(cmake/Grpc.cmake)
  add_subdirectory(proto)
  add_subdirectory(common)
  add_subdirectory(client)
  add_subdirectory(server)
  add_subdirectory(loadtest)
elseif(ISOSIGN_BUILD_SERVER_BASE)
  add_subdirectory(common)
  add_subdirectory(server)
endif()

include(cmake/Install.cmake)
if(ISOSIGN_BUILD_SERVICE AND PROJECT_IS_TOP_LEVEL)
  include(cmake/Debian.cmake)
endif()

if(ISOSIGN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(loadtest/bench)
  endif()
endif()

if(ISOSIGN_BUILD_EXAMPLES)
  add_subdirectory(examples/cpp)
  add_subdirectory(examples/research)
  add_subdirectory(tests/released)
endif()
