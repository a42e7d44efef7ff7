# The benchmarks, each of which needs its rival's library. They are built only when asked for.

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
if(embree_FOUND)
  add_executable(raywright-bench EXCLUDE_FROM_ALL ${bench_sources})
  target_link_libraries(raywright-bench PRIVATE libraywright embree CLI11::CLI11 nlohmann_json::nlohmann_json)
endif()

if(assimp_FOUND)
  add_executable(raywright-bench-readers EXCLUDE_FROM_ALL
    bench/readers/main.cpp bench/readers/sample_files.cpp bench/race.cpp)
  target_include_directories(raywright-bench-readers PRIVATE tests)
  target_link_libraries(raywright-bench-readers PRIVATE libraywright PkgConfig::assimp CLI11::CLI11)
  set_source_files_properties(bench/readers/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
