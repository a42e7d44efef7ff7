cmake_minimum_required(VERSION 3.22)
project(raywright VERSION 0.1.0 DESCRIPTION "A fast CPU ray tracer" LANGUAGES CXX)

option(RAYWRIGHT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(RAYWRIGHT_BUILD_FUZZERS "Build the fuzz targets" OFF)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

include(cmake/core.cmake)
include(cmake/program.cmake)
include(cmake/modules.cmake)

include(bench/targets.cmake)
if(RAYWRIGHT_BUILD_FUZZERS)
  include(fuzz/targets.cmake)
endif()
if(RAYWRIGHT_BUILD_TESTS)
  enable_testing()
  include(tests/targets.cmake)
endif()
