# What `cmake --install` and `cpack` deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS usher RUNTIME)
install(DIRECTORY ../schemas/ DESTINATION ${CMAKE_INSTALL_DATADIR}/usher/schemas
  FILES_MATCHING PATTERN *.fbs REGEX "/(commands|cpp|generator)$" EXCLUDE)
install(FILES ../README.md ../CHANGELOG.md debian/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ../docs ../examples DESTINATION ${CMAKE_INSTALL_DOCDIR}
  PATTERN __pycache__ EXCLUDE PATTERN .gitignore EXCLUDE)
install(FILES nginx.conf DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
install(DIRECTORY monitoring DESTINATION ${CMAKE_INSTALL_DATADIR}/usher)

set(units usher.service usher-web.service usher-webhooks.service usher-payments.service)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS every-unit.conf ${units})
file(READ every-unit.conf common)
foreach(unit ${units})
  file(READ ${unit} text)
  string(REPLACE "# The build puts every-unit.conf here.\n" "${common}" text "${text}")
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${unit} "${text}")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${unit} DESTINATION lib/systemd/system)
endforeach()

# These are written while installing, so that a plain build does not wait for them.
set(written ${CMAKE_CURRENT_BINARY_DIR}/written)
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
set(USHER_MAINTAINER "The Usher project <usher@example.org>" CACHE STRING "Who answers for the .deb")
configure_file(debian/changelog.in changelog @ONLY)
install(CODE "
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"${PYTHON}\" -B
    \"${CMAKE_CURRENT_SOURCE_DIR}/command_line/write.py\" \"$<TARGET_FILE:usher>\" \"${written}\")
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND gzip -9n
    INPUT_FILE \"${CMAKE_CURRENT_BINARY_DIR}/changelog\" OUTPUT_FILE \"${written}/changelog.gz\")")
install(FILES ${written}/changelog.gz DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${written}/usher.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${written}/usher.bash RENAME usher
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${written}/_usher DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)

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
set(CPACK_PACKAGE_CONTACT ${USHER_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Seat reservation engine")
set(CPACK_PACKAGE_DESCRIPTION "Usher decides who gets which seat in cinemas, concerts and study rooms.
This package has the server, the command line, the HTTP gateway and the
C++ client.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# procps has the units' /bin/kill. TLS to providers, receivers and engines needs ca-certificates.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "adduser, ca-certificates, procps, tzdata")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcctz-dev, libfmt-dev, libssl-dev, libutf8proc-dev")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
list(JOIN units " " unit_names)
foreach(script postinst prerm postrm)
  configure_file(debian/${script} ${script} @ONLY)
  list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_BINARY_DIR}/${script})
endforeach()
include(CPack)
