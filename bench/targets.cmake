# The benchmarks, each of which needs its rival's library. They are built only when asked for.

find_package(embree 4 QUIET HINTS "${PROJECT_SOURCE_DIR}/.deps/embree")
if(embree_FOUND)
  file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
  add_executable(raywright-bench EXCLUDE_FROM_ALL ${bench_sources})
  target_link_libraries(raywright-bench PRIVATE raywright-core CLI11::CLI11 nlohmann_json::nlohmann_json)
  # Embree from conda needs the oneTBB and C++ library that lie beside it, which are newer than the system's and
  # compatible with them. A process holds one of each, so that folder is searched first. CMake would warn of that if it
  # were given the library as a target.
  target_link_libraries(raywright-bench PRIVATE "-Wl,$<TARGET_FILE:embree>")
  target_include_directories(raywright-bench SYSTEM PRIVATE $<TARGET_PROPERTY:embree,INTERFACE_INCLUDE_DIRECTORIES>)
  raywright_search_for_libraries(raywright-bench "${embree_DIR}/../..;${module_folder}")
  target_link_options(raywright-bench PRIVATE LINKER:--allow-shlib-undefined)
endif()

pkg_check_modules(assimp QUIET IMPORTED_TARGET assimp)
if(assimp_FOUND)
  add_executable(raywright-bench-readers EXCLUDE_FROM_ALL
    bench/readers/main.cpp bench/readers/sample_files.cpp bench/race.cpp)
  target_include_directories(raywright-bench-readers PRIVATE tests)
  target_link_libraries(raywright-bench-readers PRIVATE raywright-core PkgConfig::assimp CLI11::CLI11)
  set_source_files_properties(bench/readers/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

add_executable(raywright-bench-loading EXCLUDE_FROM_ALL bench/loading/main.cpp)
target_link_libraries(raywright-bench-loading PRIVATE raywright::raywright)

add_executable(raywright-bench-gpu EXCLUDE_FROM_ALL
  bench/gpu/main.cpp bench/gpu/beside_cpu.cpp bench/race.cpp bench/rays.cpp tests/support/host_device.cpp)
target_include_directories(raywright-bench-gpu PRIVATE tests)
target_link_libraries(raywright-bench-gpu PRIVATE raywright-core CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(bench/gpu/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
