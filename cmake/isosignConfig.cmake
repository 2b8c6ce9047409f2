# find_package(isosign) gives isosign::core and isosign::client. With
# `COMPONENTS core` it gives only the first, which needs no gRPC. `COMPONENTS c`
# gives isosign::c, the C library, which needs no other package.

include(CMakeFindDependencyMacro)

if(DEFINED isosign_FIND_REQUIRED_c)
  include("${CMAKE_CURRENT_LIST_DIR}/c.cmake")
endif()

if(NOT isosign_FIND_COMPONENTS STREQUAL "c")
  find_dependency(absl CONFIG)
  find_dependency(OpenSSL 3.0)
  find_dependency(Threads)
  include("${CMAKE_CURRENT_LIST_DIR}/core.cmake")
endif()

if(NOT isosign_FIND_COMPONENTS MATCHES "^(c|core|c;core|core;c)$")
  find_dependency(Protobuf MODULE)
  find_dependency(gRPC CONFIG)
  include("${CMAKE_CURRENT_LIST_DIR}/client.cmake" OPTIONAL)
endif()

foreach(isosign_component IN LISTS isosign_FIND_COMPONENTS)
  if(NOT TARGET isosign::${isosign_component})
    set(isosign_FOUND FALSE)
    set(isosign_NOT_FOUND_MESSAGE "it has no component ${isosign_component}")
  endif()
endforeach()
