# libisosign.so, which implements include/isosign/isosign.h.
add_library(isosign_c SHARED boundary.cc keys.cc proofs.cc verify.cc)
target_link_libraries(isosign_c PRIVATE isosign_core)
target_include_directories(isosign_c INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_definitions(isosign_c PRIVATE ISOSIGN_VERSION="${PROJECT_VERSION}")
isosign_compile_together(isosign_c "[.]cc$")

# The ABI check reads the types from the debugging information.
target_compile_options(isosign_c PRIVATE -g)

# The SONAME changes only if the ABI breaks, which no release may do.
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(isosign_c PROPERTIES
  OUTPUT_NAME isosign
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
  LINK_DEPENDS "${exports}")

# The library first looks for what it needs in a folder beside it, which only the
# Python wheel has. The older form of that setting, DT_RPATH, also covers what
# those libraries need. A different path in the build would be padded with empty
# entries, which mean the working directory.
set_target_properties(isosign_c PROPERTIES
  INSTALL_RPATH "$ORIGIN/isosign-bundled" BUILD_WITH_INSTALL_RPATH ON)
target_link_options(isosign_c PRIVATE LINKER:--disable-new-dtags)

# The library is never unloaded, since its contexts are never destroyed.
target_link_options(isosign_c PRIVATE
  "LINKER:--version-script=${exports}" LINKER:-z,nodelete LINKER:--as-needed)
