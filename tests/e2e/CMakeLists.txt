# Debian's packages serve this interpreter, which may not be first on the path.
set(ISOSIGN_PYTHON /usr/bin/python3 CACHE FILEPATH "Python with pytest and gRPC")

# Each test_*.py is one test, against the programs as they were built.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM stem)
  add_test(NAME e2e_${stem}
    COMMAND ${ISOSIGN_PYTHON} -B -m pytest -q -p no:cacheprovider ${script})
  set_tests_properties(e2e_${stem} PROPERTIES
    ENVIRONMENT ISOSIGN_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    LABELS "e2e;heavy")
endforeach()
