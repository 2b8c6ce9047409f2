# Files and terminal output, which isosign-load shares.
add_library(isosign_cli_io STATIC files.cc json.cc progress.cc report.cc)
target_link_libraries(isosign_cli_io PUBLIC
  isosign_client absl::cleanup absl::str_format)

add_executable(isosign
  batch.cc
  commands.cc
  keys.cc
  main.cc
  sidh.cc
  signatures.cc
  speed.cc
  stopwatch.cc
  store.cc
)
target_link_libraries(isosign PRIVATE isosign_cli_io isosign_flags)

# The commands that see gRPC's headers share one unit, as in the library.
if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  set_source_files_properties(batch.cc keys.cc signatures.cc store.cc
    PROPERTIES UNITY_GROUP calls)
  set_target_properties(isosign PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endif()

# CLI11 runs once, and takes much longer to compile when it is optimised.
set_source_files_properties(main.cc PROPERTIES
  COMPILE_OPTIONS "-O0;-U_FORTIFY_SOURCE")
