find_package(CURL 7.85 REQUIRED)

add_library(isosign_load STATIC
  checker.cc
  driver.cc
  format.cc
  histogram.cc
  options.cc
  run.cc
  server_figures.cc
  step.cc
  sweep.cc
  transport.cc
  workload.cc
)
target_link_libraries(isosign_load
  PUBLIC isosign_cli_io absl::time
  PRIVATE CURL::libcurl)

add_library(isosign_load_report STATIC
  report/chart.cc
  report/html.cc
  report/json.cc
  report/plots.cc
  report/tables.cc
  report/text.cc
)
target_link_libraries(isosign_load_report PUBLIC isosign_load)

add_executable(isosign-load main.cc)
target_link_libraries(isosign-load PRIVATE isosign_load_report isosign_flags)

# Most of the compile time is the same headers again, and optimising the flags
# and reports, which run once.
set_target_properties(isosign_load isosign_load_report PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
foreach(target isosign_load_report isosign-load)
  target_compile_options(${target} PRIVATE -O0 -U_FORTIFY_SOURCE)
endforeach()
