# How all of our sources are compiled. None of this reaches a project that includes ours, but for the names of
# functions and targets, which therefore start with "raywright".

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(module_folder "${PROJECT_BINARY_DIR}/lib/raywright")

# The code relies on infinities and on exact rounding, whatever that project wants for its own.
if(NOT PROJECT_IS_TOP_LEVEL)
  add_compile_options(-fno-fast-math)
endif()

# Fusing a multiply and an add on one side of a shared edge but not the other opens cracks, so the code says
# where it wants that.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic)

# The presets make warnings errors, but one that only another compiler gives should not stop a user's build.
if(NOT "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^GNU 12")
  add_compile_options(-Wno-error)
endif()

# -O3 is much slower to compile, and pays only in the loops that ask for it.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# A ray tracer is of no use unoptimised, so with no build type it is built as for a release.
set(no_build_type "$<STREQUAL:$<CONFIG>,>")
set(in_release "$<OR:$<CONFIG:Release>,${no_build_type}>")
add_compile_options("$<${no_build_type}:-O2;-DNDEBUG>")

# The same objects go into the program and the shared library. Nothing can replace a hidden function, so they are
# inlined and called as in a program.
function(raywright_compile_for_library target)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON UNITY_BUILD_MODE GROUP)
endfunction()

# The build folder is laid out as an installation is, so one search path serves both. If they differed, CMake would pad
# the first with an empty entry, which the loader takes for the working folder.
function(raywright_search_for_libraries target folders)
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH "${folders}" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
endfunction()

# raywright_glob(VARIABLE PATTERN...) lists the sources in those folders and below. Most of a file's time goes on the
# standard library's headers, so by default each folder is compiled as one unit.
# Files with options of their own stay apart.
function(raywright_glob variable)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  # See simd.cmake.
  list(FILTER sources EXCLUDE REGEX "\\.isa\\.cpp$")
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${source}")
    string(REGEX MATCH "^[a-z]+/(bind/)?([a-z]+/)?(builder/|brep/|step/)?" folder "${name}")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
