cmake_minimum_required(VERSION 3.22)
project(raywright VERSION 0.1.0 DESCRIPTION "A fast CPU ray tracer" LANGUAGES CXX)

option(RAYWRIGHT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(RAYWRIGHT_BUILD_FUZZERS "Build the fuzz targets" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Fusing a multiply and an add on one side of a shared edge but not the other opens cracks, so the code says
# where it wants that.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic)

# The presets make warnings errors, but one that only another compiler gives should not stop a user's build.
if(NOT "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^GNU 12")
  add_compile_options(-Wno-error)
endif()

# -O3 is much slower to compile, and pays only in the loops that ask for it below.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

include(cmake/dependencies.cmake)
include(cmake/embed_lua.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS src/app/*.cpp)
file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/(app|mpi)/[^/]*$")

# Most of a file's time goes on the standard library's headers, so the presets compile each folder as one unit.
# Files with options of their own stay apart.
foreach(source IN LISTS library_sources program_sources bench_sources test_sources)
  file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${source}")
  string(REGEX MATCH "^[a-z]+/([a-z]+/)?" folder "${name}")
  string(MAKE_C_IDENTIFIER "${folder}" group)
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
endforeach()
file(GLOB_RECURSE hot_sources src/kernel/cpu/*.cpp src/compile/tree/*.cpp)
set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
# What shades a ray at a time is mostly small functions, which -O2 leaves as calls.
foreach(folder kernel render)
  set_source_files_properties("${PROJECT_BINARY_DIR}/CMakeFiles/libraywright.dir/Unity/unity_src_${folder}__cxx.cxx"
    PROPERTIES COMPILE_OPTIONS "$<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O3;--param=inline-unit-growth=200>")
endforeach()
# These are whole files for one instruction set. Their copies of shared inline functions must stay their own, or
# the linker could hand them to everyone; only g++ can see to that. It then warns of each constant, so
# their warnings are left to the linter.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  set(avx2 -fno-weak -w -ffp-contract=fast -fno-trapping-math -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  set_source_files_properties(src/render/lanes/isa_avx2.cpp PROPERTIES COMPILE_OPTIONS "${avx2}")
  set_source_files_properties(src/render/lanes/isa_avx512.cpp
    PROPERTIES COMPILE_OPTIONS "${avx2};-mavx512f;-mavx512vl;-mavx512dq;-mavx512bw")
  set_source_files_properties(src/render/lanes/lanes.cpp PROPERTIES COMPILE_DEFINITIONS RAYWRIGHT_HAS_LANES)
else()
  list(FILTER library_sources EXCLUDE REGEX "/lanes/isa_")
endif()
# Its private classes hold types of an unnamed namespace, which g++ would warn of in anything that it includes.
set_source_files_properties(src/compile/subdivision/limit_surface.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The command line's parser is large and runs once.
set_source_files_properties(src/app/command_line.cpp src/app/options.cpp src/app/figure_commands.cpp
  PROPERTIES COMPILE_OPTIONS -O0)

add_library(libraywright STATIC ${library_sources})
set_target_properties(libraywright PROPERTIES OUTPUT_NAME raywright UNITY_BUILD_MODE GROUP)
target_include_directories(libraywright PUBLIC src)
target_include_directories(libraywright SYSTEM PRIVATE ${OpenSubdiv_INCLUDE_DIR})
target_link_libraries(libraywright
  PUBLIC TBB::tbb fmt::fmt
  PRIVATE FastFloat::fast_float PkgConfig::codecs ${OpenSubdiv_LIBRARY})
target_link_libraries(libraywright PRIVATE PkgConfig::lua)
target_link_libraries(libraywright PRIVATE PkgConfig::packages)
target_include_directories(libraywright SYSTEM PRIVATE ${Draco_INCLUDE_DIR})
target_link_libraries(libraywright
  PRIVATE nlohmann_json::nlohmann_json ${Draco_LIBRARY} meshoptimizer::meshoptimizer)
embed_lua(libraywright src/load/lua/sandbox.lua kSandboxSource)
embed_lua(libraywright src/load/lua/gr.lua kCourseSource)
embed_lua(libraywright src/load/lua/keyframes.lua kKeyframesSource)
if(OpenImageDenoise_FOUND)
  target_link_libraries(libraywright PRIVATE OpenImageDenoise)
  set_source_files_properties(src/render/denoise.cpp PROPERTIES COMPILE_DEFINITIONS RAYWRIGHT_HAS_OIDN)
endif()

add_executable(raywright ${program_sources})
target_compile_definitions(raywright PRIVATE RAYWRIGHT_VERSION="${PROJECT_VERSION}")
target_link_libraries(raywright PRIVATE libraywright CLI11::CLI11 nlohmann_json::nlohmann_json)

if(MPI_CXX_FOUND)
  add_library(raywright-mpi MODULE src/mpi/messenger.cpp)
  set_target_properties(raywright-mpi PROPERTIES
    PREFIX "" OUTPUT_NAME mpi LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/raywright")
  target_include_directories(raywright-mpi PRIVATE src)
  target_link_libraries(raywright-mpi PRIVATE MPI::MPI_CXX)
  add_dependencies(raywright raywright-mpi)
endif()

if(embree_FOUND AND bench_sources)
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

if(RAYWRIGHT_BUILD_FUZZERS)
  include(fuzz/targets.cmake)
endif()

if(RAYWRIGHT_BUILD_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  add_executable(raywright-tests ${test_sources})
  set_target_properties(raywright-tests PROPERTIES UNITY_BUILD_MODE GROUP)
  target_include_directories(raywright-tests PRIVATE tests)
  target_link_libraries(raywright-tests
    PRIVATE libraywright GTest::gtest_main GTest::gmock nlohmann_json::nlohmann_json)
  target_link_libraries(raywright-tests PRIVATE PkgConfig::codecs)
  target_include_directories(raywright-tests SYSTEM PRIVATE ${Draco_INCLUDE_DIR})
  target_link_libraries(raywright-tests PRIVATE ${Draco_LIBRARY} meshoptimizer::meshoptimizer)
  target_compile_definitions(raywright-tests PRIVATE
    RAYWRIGHT_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/raywright"
    RAYWRIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Tests spend their time in the library, so optimising them further would only slow the build.
  target_compile_options(raywright-tests PRIVATE $<$<CONFIG:Release>:-O1>)
  add_dependencies(raywright-tests raywright)
  include(GoogleTest)
  gtest_discover_tests(raywright-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endif()
