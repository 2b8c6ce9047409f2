# This builds inside the project, or by itself against an installed isosign.
cmake_minimum_required(VERSION 3.25)
project(isosign_c_example LANGUAGES C)

if(NOT TARGET isosign::c)
  find_package(isosign REQUIRED COMPONENTS c)
endif()

add_executable(verify verify.c)
target_link_libraries(verify PRIVATE isosign::c)
