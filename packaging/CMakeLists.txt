# What `cmake --install` and `cpack` deliver. docs/install.md describes it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS usher RUNTIME)
install(FILES usher.service usher-payments.service DESTINATION lib/systemd/system)
install(DIRECTORY ../schemas/ DESTINATION ${CMAKE_INSTALL_DATADIR}/usher/schemas
  FILES_MATCHING PATTERN *.fbs REGEX "/(commands|cpp|generator)$" EXCLUDE)
install(FILES ../README.md ../CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY ../docs ../examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN __pycache__ EXCLUDE)
install(FILES nginx.conf DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)

# The C++ client.
set(archive_dir lib/usher)
set(config_dir lib/cmake/usher)
install(TARGETS usher_client usher_schemas usher_base ARCHIVE DESTINATION ${archive_dir})
configure_file(install_headers.cmake.in install_headers.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install_headers.cmake)
configure_package_config_file(usher-config.cmake.in usher-config.cmake
  INSTALL_DESTINATION ${config_dir} PATH_VARS archive_dir CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(usher-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/usher-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/usher-config-version.cmake DESTINATION ${config_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Usher project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Seat reservation engine")
set(CPACK_PACKAGE_DESCRIPTION "Usher decides who gets which seat in cinemas, concerts and study rooms.
This package has the server, the command line, the HTTP gateway and the C++ client.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "adduser, tzdata")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcctz-dev, libfmt-dev, libssl-dev, libutf8proc-dev")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
  ${CMAKE_CURRENT_SOURCE_DIR}/debian/postinst ${CMAKE_CURRENT_SOURCE_DIR}/debian/prerm)
include(CPack)
