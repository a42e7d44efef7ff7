# The tests, all in one program.

find_package(GTest REQUIRED)
raywright_glob(test_sources tests/*.cpp)
add_executable(raywright-tests ${test_sources})
set_target_properties(raywright-tests PROPERTIES UNITY_BUILD_MODE GROUP)
target_include_directories(raywright-tests PRIVATE tests)
target_link_libraries(raywright-tests
  PRIVATE raywright-core raywright::raywright GTest::gtest_main GTest::gmock nlohmann_json::nlohmann_json)
target_link_libraries(raywright-tests PRIVATE PkgConfig::raywright_codecs)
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
