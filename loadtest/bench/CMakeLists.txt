find_package(benchmark CONFIG REQUIRED)

add_executable(isosign-bench bench.cc instructions.cc signatures.cc sqisign.cc)
target_link_libraries(isosign-bench PRIVATE isosign_core benchmark::benchmark)
