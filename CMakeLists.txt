cmake_minimum_required(VERSION 3.22)
project(raywright VERSION 0.1.0 DESCRIPTION "A fast CPU ray tracer" LANGUAGES CXX)

option(RAYWRIGHT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Fusing a multiply and an add on one side of a shared edge but not the other opens cracks, so the code says
# where it wants that.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic)

find_package(TBB REQUIRED)
find_package(fmt REQUIRED)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/app/")
add_library(libraywright STATIC ${library_sources})
set_target_properties(libraywright PROPERTIES OUTPUT_NAME raywright)
target_include_directories(libraywright PUBLIC src)
target_link_libraries(libraywright PUBLIC TBB::tbb fmt::fmt)

if(RAYWRIGHT_BUILD_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/*.cpp)
  add_executable(raywright-tests ${test_sources})
  target_include_directories(raywright-tests PRIVATE tests)
  target_link_libraries(raywright-tests PRIVATE libraywright GTest::gtest_main GTest::gmock)
  add_test(NAME unit COMMAND raywright-tests)
endif()
