# A libFuzzer program, fuzz-NAME, for each fuzz/NAME_target.cpp. They need clang, and the preset "fuzz".

# Only the readers and what they use, so that the renderer need not be compiled once more.
set(parser_sources ${core_sources} ${hot_sources})
list(FILTER parser_sources INCLUDE REGEX "/src/((base|math|image|texture|material|scene|io)/|job/checkpoint_format)")
list(FILTER parser_sources EXCLUDE REGEX "/src/(io/lua/|io/load\\.cpp$|scene/builder/)")
list(APPEND parser_sources src/scene/builder/object.cpp)
get_target_property(parser_libraries raywright-core LINK_LIBRARIES)

add_library(parsers STATIC ${parser_sources} fuzz/harness.cpp)
set_target_properties(parsers PROPERTIES UNITY_BUILD_MODE GROUP)
target_include_directories(parsers PUBLIC src tests)
target_include_directories(parsers SYSTEM PRIVATE ${Draco_INCLUDE_DIR} ${NanoVDB_INCLUDE_DIR})
target_link_libraries(parsers PUBLIC ${parser_libraries})

file(GLOB target_sources CONFIGURE_DEPENDS fuzz/*_target.cpp)
foreach(source IN LISTS target_sources)
  string(REGEX REPLACE "^.*/(.*)_target\\.cpp$" "fuzz-\\1" name "${source}")
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE parsers)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
# libFuzzer follows no code that is loaded later, so the module is linked in.
target_sources(fuzz-tiff PRIVATE src/image/modules/tiff.cpp)
target_link_libraries(fuzz-tiff PRIVATE PkgConfig::raywright_tiff)
