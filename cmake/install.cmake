# What `cmake --install` puts where. It can be moved afterwards, as every path in it is relative. The folders are
# fixed, since the program finds its modules by them. Those install themselves.

include(CMakePackageConfigHelpers)

install(TARGETS raywright-library EXPORT raywright LIBRARY DESTINATION lib)
install(DIRECTORY include/raywright DESTINATION include)
install(EXPORT raywright NAMESPACE raywright:: FILE raywright-config.cmake DESTINATION lib/cmake/raywright)
write_basic_package_version_file(raywright-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/raywright-config-version.cmake" DESTINATION lib/cmake/raywright)

install(FILES LICENSE DESTINATION share/doc/raywright)
install(FILES ${gathered_libraries} DESTINATION lib/raywright)
raywright_install_licences(share/doc/raywright/licenses)

if(NOT RAYWRIGHT_BUILD_PROGRAM)
  return()
endif()

install(TARGETS raywright RUNTIME DESTINATION bin)
install(CODE "file(RPATH_CHANGE FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/bin/raywright\"
  OLD_RPATH [[$ORIGIN/../lib/raywright:${module_folder}]] NEW_RPATH [[$ORIGIN/../lib/raywright]])")
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION share/doc/raywright)
install(DIRECTORY docs examples DESTINATION share/doc/raywright PATTERN "render-*" EXCLUDE)
install(FILES docs/rw.d.lua DESTINATION share/raywright/lua)
install(FILES packaging/raywright.thumbnailer DESTINATION share/thumbnailers)
install(FILES packaging/mime-types.xml DESTINATION share/mime/packages RENAME raywright.xml)

# All that is installed, without the tests.
add_custom_target(raywright-installable ALL)
add_dependencies(raywright-installable raywright-with-gpu raywright-library)

# Installs what `raywright generate KIND` prints.
function(raywright_install_generated kind folder name)
  set(file "${PROJECT_BINARY_DIR}/generated/${name}")
  add_custom_command(OUTPUT "${file}" COMMAND raywright generate ${kind} > "${file}" DEPENDS raywright)
  target_sources(raywright-installable PRIVATE "${file}")
  install(FILES "${file}" DESTINATION ${folder})
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/generated")
  raywright_install_generated(man share/man/man1 raywright.1)
  raywright_install_generated(bash share/bash-completion/completions raywright)
  raywright_install_generated(zsh share/zsh/site-functions _raywright)
endif()
