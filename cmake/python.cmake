# The Python package. Its folder is laid out as an installation is, with the native module in lib/, so that this finds
# the other modules as the library does. python/ in the build folder can be imported as it stands.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

raywright_glob(python_sources src/bind/python/*.cpp)
nanobind_add_module(raywright-native NB_SUPPRESS_WARNINGS NOMINSIZE NOSTRIP NB_DOMAIN raywright
  ${python_sources} src/bind/cli/reports.cpp src/bind/cli/values.cpp)
raywright_compile_for_library(raywright-native)
set(python_exports "${PROJECT_SOURCE_DIR}/src/bind/python/exports.map")
set_target_properties(raywright-native PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib" LINK_DEPENDS "${python_exports}")
raywright_search_for_libraries(raywright-native "$ORIGIN/raywright")
target_compile_definitions(raywright-native PRIVATE RAYWRIGHT_VERSION="${PROJECT_VERSION}")
target_link_libraries(raywright-native PRIVATE raywright-core nlohmann_json::nlohmann_json)
target_link_options(raywright-native PRIVATE "LINKER:--version-script=${python_exports}")
add_dependencies(raywright-native raywright-image-modules)

set(package "${PROJECT_BINARY_DIR}/python/raywright")
file(GLOB package_sources CONFIGURE_DEPENDS python/raywright/*.py python/raywright/py.typed)
file(GLOB stale_sources "${package}/*.py")
file(REMOVE "${package}/py.typed" ${stale_sources})
file(MAKE_DIRECTORY "${package}")
foreach(source IN LISTS package_sources ITEMS "${PROJECT_BINARY_DIR}/bin" "${PROJECT_BINARY_DIR}/lib")
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK "${source}" "${package}/${name}" SYMBOLIC)
endforeach()

# Both stubs come from asking the package itself.
configure_file(tools/python_stubs.py python/python_stubs.py COPYONLY)
set(schema_stub "${package}/_schema.pyi")
set(native_stub "${PROJECT_BINARY_DIR}/lib/_core.pyi")
add_custom_command(OUTPUT "${schema_stub}" "${native_stub}"
  COMMAND Python::Interpreter -B -m python_stubs "${schema_stub}"
  COMMAND Python::Interpreter -B -m nanobind.stubgen --quiet --include-private -m raywright.lib._core -o "${native_stub}"
  DEPENDS raywright-native tools/python_stubs.py ${package_sources}
  WORKING_DIRECTORY "${PROJECT_BINARY_DIR}/python"
  VERBATIM)
add_custom_target(raywright-python ALL DEPENDS "${schema_stub}" "${native_stub}")
add_dependencies(raywright-python raywright-with-gpu)

# The wheel. auditwheel then puts every library in raywright.libs, under a name that no other package has.
set(in_wheel COMPONENT wheel EXCLUDE_FROM_ALL)
install(FILES python/_raywright_command.py DESTINATION . ${in_wheel})
install(FILES ${package_sources} "${schema_stub}" DESTINATION raywright ${in_wheel})
install(FILES "${native_stub}" DESTINATION raywright/lib ${in_wheel})
install(TARGETS raywright-native LIBRARY DESTINATION raywright/lib ${in_wheel})
install(TARGETS raywright RUNTIME DESTINATION raywright/bin ${in_wheel})
set(linked "$<TARGET_FILE:raywright>")
# MPI must be the cluster's own, so it has no place here.
foreach(module raywright-tiff raywright-ktx2 raywright-http raywright-cuda)
  if(TARGET ${module})
    install(TARGETS ${module} LIBRARY DESTINATION raywright/lib/raywright ${in_wheel})
    list(APPEND linked "$<TARGET_FILE:${module}>")
  endif()
endforeach()
# The denoiser looks for this beside its core, and by this very name.
if(OpenImageDenoise_FOUND)
  get_target_property(denoiser_file OpenImageDenoise LOCATION)
  cmake_path(REPLACE_FILENAME denoiser_file libOpenImageDenoise_device_cpu.so.${OpenImageDenoise_VERSION})
  install(PROGRAMS "${denoiser_file}" DESTINATION raywright.libs ${in_wheel})
endif()
if(denoiser_needs_newer_cxx)
  message(FATAL_ERROR "This Open Image Denoise needs a newer libstdc++ than the system's, and a Python package must not "
    "replace that. Give OpenImageDenoise_DIR an older one.")
endif()

raywright_install_licences(raywright/licenses ${in_wheel})
file(GLOB nanobind_licence "${nanobind_DIR}/../../nanobind-*.dist-info/licenses/*")
install(FILES ${nanobind_licence} DESTINATION raywright/licenses/nanobind ${in_wheel})
list(JOIN linked "]] [[" linked)
install(CODE "execute_process(COMMAND [[${PROJECT_SOURCE_DIR}/packaging/credit-libraries]]
  \"\${CMAKE_INSTALL_PREFIX}/raywright/licenses\" [[${linked}]] OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)" ${in_wheel})
