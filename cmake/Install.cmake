# `cmake --install`. The component "programs" is what an operator needs, and
# "libraries" is the CMake package.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/PublicHeaders.cmake)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/isosign")
set(include_dir "${CMAKE_INSTALL_INCLUDEDIR}/isosign")

# Exports each isosign_NAME as isosign::NAME, in the file for `component`.
function(isosign_install_libraries component)
  foreach(name IN LISTS ARGN)
    add_library(isosign::${name} ALIAS isosign_${name})
    set_target_properties(isosign_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS isosign_${name} EXPORT ${component}
      COMPONENT libraries INCLUDES DESTINATION "${include_dir}")
  endforeach()
  install(EXPORT ${component} NAMESPACE isosign::
    DESTINATION "${package_dir}" COMPONENT libraries)
endfunction()

# Installs each header under the path that it has in the source.
function(isosign_install_headers)
  foreach(header IN LISTS ARGN)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${header} DESTINATION "${include_dir}/${folder}"
      COMPONENT libraries)
  endforeach()
endfunction()

isosign_install_libraries(core core)
isosign_install_headers(${ISOSIGN_CORE_HEADERS} ${ISOSIGN_CORE_INCLUDES})

write_basic_package_version_file(isosignConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES cmake/isosignConfig.cmake
              "${PROJECT_BINARY_DIR}/isosignConfigVersion.cmake"
  DESTINATION "${package_dir}" COMPONENT libraries)

if(ISOSIGN_BUILD_SERVICE)
  isosign_install_libraries(client client common proto)
  isosign_install_headers(${ISOSIGN_CLIENT_HEADERS})
  install(DIRECTORY "${PROJECT_BINARY_DIR}/proto/generated/"
    DESTINATION "${include_dir}" COMPONENT libraries
    FILES_MATCHING PATTERN "*.h" PATTERN reflection EXCLUDE)

  install(TARGETS isosign isosignd isosign-load COMPONENT programs)
  install(DIRECTORY proto/isosign COMPONENT programs
    DESTINATION "${CMAKE_INSTALL_DATADIR}/isosign/proto")
  install(FILES README.md LICENSE TYPE DOC COMPONENT programs)
  install(DIRECTORY docs TYPE DOC COMPONENT programs)
  foreach(program isosign isosignd isosign-load)
    install(FILES packaging/completion.bash RENAME ${program} COMPONENT programs
      DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
  endforeach()
endif()
