# All that the program, the tests and the benchmarks have in common.

raywright_glob(library_sources src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/(app|http|mpi)/[^/]*$")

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
embed_text(libraywright src/load/lua/sandbox.lua kSandboxSource)
embed_text(libraywright src/load/lua/gr.lua kCourseSource)
embed_text(libraywright src/load/lua/keyframes.lua kKeyframesSource)
file(GLOB page_files CONFIGURE_DEPENDS src/viewer/page/*)
embed_files(libraywright kPageFiles ${page_files})
if(OpenImageDenoise_FOUND)
  target_link_libraries(libraywright PRIVATE OpenImageDenoise)
  set_source_files_properties(src/render/denoise.cpp PROPERTIES COMPILE_DEFINITIONS RAYWRIGHT_HAS_OIDN)
endif()
