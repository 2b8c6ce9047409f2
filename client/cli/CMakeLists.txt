set(commands
  batch.cc
  commands.cc
  keys.cc
  policy.cc
  report.cc
  server_info.cc
  sidh.cc
  signature_file.cc
  signatures.cc
  speed.cc
  stopwatch.cc
  store.cc
)
add_executable(isosign main.cc ${commands})
target_link_libraries(isosign PRIVATE isosign_programs isosign_flags)

# The commands share one unit, so that the headers of gRPC and of the JSON
# library are compiled once.
if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  set_source_files_properties(${commands} PROPERTIES UNITY_GROUP commands)
  set_target_properties(isosign PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endif()

# CLI11 runs once, and is slow to compile at -O2. -Og compiles as fast as -O0,
# and is enough for _FORTIFY_SOURCE.
set_source_files_properties(main.cc PROPERTIES
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-Og>")
