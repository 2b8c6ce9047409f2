# A script that lays out one library's headers as they are installed:
#
#   cmake -Dlibrary=CORE -Dstaged=FOLDER -P StageHeaders.cmake
#
#   FOLDER/verify.h             The public library, from include/isosign.
#   FOLDER/core/base/bytes.h    A released header, or its forwarder in compat/.
#   FOLDER/internal/core/...    What the released headers include.
#
# Includes of internal headers gain the prefix "internal/". So a released header
# still compiles with FOLDER as its only include path.

cmake_minimum_required(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/PublicHeaders.cmake")
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)

function(stage source destination)
  file(READ "${root}/${source}" text)
  foreach(internal IN LISTS
          ISOSIGN_CORE_INTERNAL_HEADERS ISOSIGN_CLIENT_INTERNAL_HEADERS)
    string(REPLACE "#include \"${internal}\"" "#include \"internal/${internal}\""
           text "${text}")
  endforeach()
  file(WRITE "${staged}/${destination}" "${text}")
endfunction()

if(NOT IS_ABSOLUTE "${staged}")
  message(FATAL_ERROR "Set `staged` to the absolute path of a folder to replace.")
endif()
file(REMOVE_RECURSE "${staged}")

foreach(header IN LISTS ISOSIGN_${library}_API_HEADERS)
  stage(include/isosign/${header} ${header})
endforeach()

foreach(header IN LISTS ISOSIGN_${library}_HEADERS)
  if(EXISTS "${root}/compat/${header}")
    stage(compat/${header} ${header})
  else()
    stage(${header} ${header})
  endif()
endforeach()

foreach(header IN LISTS ISOSIGN_${library}_INTERNAL_HEADERS)
  stage(${header} internal/${header})
endforeach()
file(WRITE "${staged}/internal/README"
  "The headers in this folder are here only because released headers include them.\n"
  "Do not include them yourself: they may change or go in any release.\n")
