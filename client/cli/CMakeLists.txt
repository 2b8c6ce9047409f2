add_executable(isosign
  commands.cc
  files.cc
  json.cc
  keys.cc
  main.cc
  progress.cc
  report.cc
  sidh.cc
  signatures.cc
  speed.cc
  stopwatch.cc
)
target_link_libraries(isosign PRIVATE
  isosign_client isosign_flags absl::cleanup absl::str_format)

# CLI11 runs once, and takes much longer to compile when it is optimised.
set_source_files_properties(main.cc PROPERTIES
  COMPILE_OPTIONS "-O0;-U_FORTIFY_SOURCE")
