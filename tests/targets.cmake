# The tests, all in one program.

find_package(GTest REQUIRED)
raywright_glob(test_sources tests/*.cpp)
add_executable(raywright-tests ${test_sources})
set_target_properties(raywright-tests PROPERTIES UNITY_BUILD_MODE GROUP)
target_include_directories(raywright-tests PRIVATE tests)
raywright_compile_for_each_isa(raywright-tests tests/support/bsdf_probe.isa.cpp raywright_probes ${shading_options})
target_link_libraries(raywright-tests
  PRIVATE raywright-core raywright::raywright GTest::gtest_main GTest::gmock nlohmann_json::nlohmann_json)
target_link_libraries(raywright-tests PRIVATE PkgConfig::raywright_codecs PkgConfig::raywright_tiff)
target_include_directories(raywright-tests SYSTEM PRIVATE ${Draco_INCLUDE_DIR} ${NanoVDB_INCLUDE_DIR})
target_link_libraries(raywright-tests PRIVATE ${Draco_LIBRARY} raywright-meshoptimizer)
set(program "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/raywright")
if(CMAKE_CROSSCOMPILING_EMULATOR)
  # The tests start the program from a shell, which knows of no emulator.
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  file(GENERATE OUTPUT "${program}-emulated" CONTENT "#!/bin/sh\nexec '${emulator}' '${program}' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  string(APPEND program -emulated)
endif()
set(RAYWRIGHT_TEST_SOURCE_DIR "${PROJECT_SOURCE_DIR}" CACHE STRING "Where the tests find examples/ and docs/")
target_compile_definitions(raywright-tests PRIVATE
  RAYWRIGHT_PROGRAM="${program}"
  RAYWRIGHT_SOURCE_DIR="${RAYWRIGHT_TEST_SOURCE_DIR}")
# Tests spend their time in the library, so optimising them further would only slow the build.
target_compile_options(raywright-tests PRIVATE $<$<CONFIG:Release>:-O1>)
add_dependencies(raywright-tests raywright-with-gpu)
include(GoogleTest)
gtest_discover_tests(raywright-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

add_executable(raywright-reference tools/reference.cpp)
target_link_libraries(raywright-reference PRIVATE raywright-core)
target_compile_options(raywright-reference PRIVATE -O0)
add_dependencies(raywright-tests raywright-reference)
add_test(NAME Docs.TheReferenceIsUpToDate COMMAND raywright-reference "${PROJECT_SOURCE_DIR}/docs" --check)

# For ./dev test-ptx: the CUDA module's stages as nvcc made them, in a form that runs here.
if(TARGET raywright-cuda)
  foreach(unit plain device)
    add_custom_command(OUTPUT "${cuda_folder}/${unit}_translated.cpp"
      COMMAND python3 -B "${PROJECT_SOURCE_DIR}/tests/ptx/translate.py" ${unit}.ptx ${unit}_translated.cpp
      DEPENDS raywright-cuda "${cuda_folder}/${unit}.ptx" tests/ptx/translate.py tests/ptx/instructions.py
      WORKING_DIRECTORY "${cuda_folder}"
      VERBATIM)
  endforeach()
  add_library(raywright-ptx MODULE EXCLUDE_FROM_ALL
    "${cuda_folder}/plain_translated.cpp" "${cuda_folder}/device_translated.cpp")
  set_target_properties(raywright-ptx PROPERTIES
    PREFIX "" OUTPUT_NAME ptx UNITY_BUILD OFF LIBRARY_OUTPUT_DIRECTORY "${module_folder}")
  target_include_directories(raywright-ptx PRIVATE tests)
  target_compile_options(raywright-ptx PRIVATE -O0 -w -fwrapv -fno-strict-aliasing)
endif()
