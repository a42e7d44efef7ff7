# The shared library, which exports the interface in include/raywright and nothing else.

raywright_glob(api_sources src/bind/cpp/*.cpp)
add_library(raywright-library SHARED ${api_sources})
add_library(raywright::raywright ALIAS raywright-library)
raywright_compile_for_library(raywright-library)
raywright_search_for_libraries(raywright-library "$ORIGIN/raywright")
set(export_list "${PROJECT_SOURCE_DIR}/src/bind/cpp/exports.map")
# Before 1.0, a new minor version may change the interface.
set_target_properties(raywright-library PROPERTIES
  OUTPUT_NAME raywright EXPORT_NAME raywright LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LINK_DEPENDS "${export_list}")
target_compile_definitions(raywright-library PRIVATE RAYWRIGHT_VERSION="${PROJECT_VERSION}")
target_compile_features(raywright-library PUBLIC cxx_std_20)
target_include_directories(raywright-library
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(raywright-library PRIVATE raywright-core)
add_dependencies(raywright-library raywright-image-modules)
target_link_options(raywright-library PRIVATE "LINKER:--version-script=${export_list}")

# A process holds one C++ library, which is the first that its program finds.
if(runtime_is_gathered)
  target_link_options(raywright-library INTERFACE
    LINKER:--allow-shlib-undefined "LINKER:-rpath,$<TARGET_FILE_DIR:raywright::raywright>/raywright")
endif()
