# All that the program, the library, the tests and the benchmarks have in common. It is compiled once.

raywright_glob(core_sources src/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/src/(bind/(cpp|cli|http|python)|image/modules|mpi)/[^/]*$")

# Its private classes hold types of an unnamed namespace, which g++ would warn of in anything that it includes.
set_source_files_properties(src/compile/subdivision/limit_surface.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# What handles a ray or a triangle at a time is mostly small functions, which -O2 leaves as calls. Options on a target,
# unlike those on a file, let its folders still be compiled as units.
set(hot_sources ${core_sources})
list(FILTER hot_sources INCLUDE REGEX "/src/(kernel|render|compile/bvh|scene/brep)/")
list(REMOVE_ITEM core_sources ${hot_sources})
add_library(raywright-hot OBJECT ${hot_sources})
raywright_compile_for_library(raywright-hot)
target_compile_options(raywright-hot
  PRIVATE "$<${in_release}:-O3;$<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=200;${copy_flags}>>")
target_include_directories(raywright-hot PRIVATE src)
target_link_libraries(raywright-hot PRIVATE TBB::tbb fmt::fmt)

add_library(raywright-core STATIC ${core_sources} $<TARGET_OBJECTS:raywright-hot>)
raywright_compile_for_library(raywright-core)
target_include_directories(raywright-core PUBLIC src)
target_include_directories(raywright-core SYSTEM PRIVATE ${OpenSubdiv_INCLUDE_DIR} ${Draco_INCLUDE_DIR}
  ${NanoVDB_INCLUDE_DIR})
target_link_libraries(raywright-core
  PUBLIC TBB::tbb fmt::fmt
  PRIVATE FastFloat::fast_float nlohmann_json::nlohmann_json raywright-meshoptimizer
    PkgConfig::raywright_codecs PkgConfig::raywright_lua PkgConfig::raywright_packages
    ${OpenSubdiv_LIBRARY} ${Draco_LIBRARY} ${CMAKE_DL_LIBS})
raywright_compile_for_each_isa(raywright-core src/render/simd/kernels.isa.cpp raywright_kernels ${shading_options})
raywright_compile_for_each_isa(raywright-core src/kernel/bvh/cpu/traversal.isa.cpp raywright_traversal $<${in_release}:-O3>)
raywright_embed_text(raywright-core src/io/lua/sandbox.lua kSandboxSource)
raywright_embed_text(raywright-core src/io/lua/gr.lua kCourseSource)
raywright_embed_text(raywright-core src/io/lua/keyframes.lua kKeyframesSource)
file(GLOB page_files CONFIGURE_DEPENDS src/bind/viewer/page/*)
raywright_embed_files(raywright-core kPageFiles ${page_files})
if(OpenImageDenoise_FOUND)
  target_link_libraries(raywright-hot PRIVATE raywright-denoiser)
  target_link_libraries(raywright-core PRIVATE raywright-denoiser)
  set_source_files_properties(src/render/denoise.cpp PROPERTIES COMPILE_DEFINITIONS RAYWRIGHT_HAS_OIDN)
endif()
