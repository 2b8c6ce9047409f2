find_package(nlohmann_json CONFIG REQUIRED)

# The code for files, streams and the terminal that isosign and isosign-load
# share. It is not installed.
add_library(isosign_programs STATIC
  files.cc inputs.cc progress.cc streams.cc terminal.cc)
target_link_libraries(isosign_programs PUBLIC
  isosign_client absl::cleanup absl::str_format nlohmann_json::nlohmann_json)
isosign_compile_together(isosign_programs "[.]cc$")
