# The Debian packages isosign, libisosign1 and libisosign-dev, which
# scripts/package builds.

set(packaging "${PROJECT_SOURCE_DIR}/packaging")

# These suit only the package, so `cmake --install` leaves them out.
install(FILES "${packaging}/isosignd.service" DESTINATION /lib/systemd/system
  COMPONENT service EXCLUDE_FROM_ALL)
install(FILES "${packaging}/isosignd.conf" DESTINATION /etc/isosign
  COMPONENT service EXCLUDE_FROM_ALL)
install(FILES LICENSE RENAME copyright TYPE DOC
  COMPONENT service EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL libraries programs runtime service)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_CONTACT "The isosign project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Signing service for isogeny schemes")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_MAIN_PACKAGE_NAME isosign)
set(CPACK_DEBIAN_MAIN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_MAIN_DESCRIPTION
  "The server isosignd, the isosign command and the load harness.")
set(CPACK_DEBIAN_MAIN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "adduser, init-system-helpers")
set(CPACK_DEBIAN_MAIN_PACKAGE_CONTROL_EXTRA "${packaging}/debian/conffiles"
  "${packaging}/debian/postinst" "${packaging}/debian/postrm"
  "${packaging}/debian/prerm")

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME libisosign1)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION
  "The C library, which verifies signatures and proofs with no server.")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

set(CPACK_DEBIAN_LIBRARIES_PACKAGE_NAME libisosign-dev)
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARIES_DESCRIPTION
  "The C header, and the C++ client and core libraries, with their CMake package.")
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_DEPENDS "libisosign1 (= ${PROJECT_VERSION}),\
 libabsl-dev, libgrpc++-dev, libprotobuf-dev, libssl-dev, protobuf-compiler-grpc,\
 zlib1g-dev")

include(CPack)
cpack_add_component(programs GROUP main)
cpack_add_component(service GROUP main)
