# How all of our sources are compiled. None of this reaches a project that includes ours.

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

# raywright_glob(VARIABLE PATTERN...) lists the sources in those folders and below. Most of a file's time goes on the
# standard library's headers, so the presets compile each folder as one unit. Files with options of their own stay apart.
function(raywright_glob variable)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${source}")
    string(REGEX MATCH "^[a-z]+/([a-z]+/)?" folder "${name}")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
