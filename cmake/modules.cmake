# Parts that need libraries which not every machine has, or which are slow to load.
# src/base/module.h loads each when it is wanted.

add_custom_target(raywright-modules)

# raywright_module(NAME SOURCE...) makes the target raywright-NAME, which is lib/raywright/NAME.so both in the build
# folder and once installed. The packages do not depend on what it links, unless packaging/make-packages counts
# it among the essentials.
function(raywright_module name)
  add_library(raywright-${name} MODULE ${ARGN})
  set_target_properties(raywright-${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${module_folder}")
  raywright_search_for_libraries(raywright-${name} "$ORIGIN")
  target_include_directories(raywright-${name} PRIVATE src)
  # A missing symbol would otherwise show only when a user loads the module. Sanitizers leave theirs to the program.
  if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    target_link_options(raywright-${name} PRIVATE LINKER:--no-undefined)
  endif()
  if(NOT name STREQUAL "cuda")
    add_dependencies(raywright-modules raywright-${name})
  endif()
  if(RAYWRIGHT_INSTALL)
    install(TARGETS raywright-${name} LIBRARY DESTINATION lib/raywright)
  endif()
endfunction()

if(RAYWRIGHT_BUILD_PROGRAM AND RAYWRIGHT_CUDA)
  include(cmake/cuda.cmake)
endif()

add_library(raywright-image-support OBJECT
  src/image/size_limits.cpp src/base/cpu_quota.cpp src/base/huge_pages.cpp src/base/parallel.cpp)
raywright_compile_for_library(raywright-image-support)
target_include_directories(raywright-image-support PRIVATE src)
target_link_libraries(raywright-image-support PUBLIC TBB::tbb fmt::fmt)

add_custom_target(raywright-image-modules)

# The reader of one kind of picture, which the library needs as the program does.
function(raywright_image_module name)
  raywright_module(${name} src/image/modules/${name}.cpp)
  raywright_compile_for_library(raywright-${name})
  target_link_libraries(raywright-${name} PRIVATE raywright-image-support ${ARGN})
  add_dependencies(raywright-image-modules raywright-${name})
endfunction()

# libtiff brings a library for each kind of compression.
raywright_image_module(tiff PkgConfig::raywright_tiff)

if(BasisUniversal_DIR)
  add_library(raywright-basis STATIC "${BasisUniversal_DIR}/transcoder/basisu_transcoder.cpp")
  raywright_compile_for_library(raywright-basis)
  target_include_directories(raywright-basis SYSTEM PUBLIC "${BasisUniversal_DIR}/transcoder")
  target_link_libraries(raywright-basis PRIVATE PkgConfig::raywright_zstd)
  # It puns types and reads unaligned words by design.
  target_compile_options(raywright-basis PRIVATE -w -O1 -fno-strict-aliasing -fno-sanitize=undefined)
  # We want plain pixels, and none of the graphics cards' formats.
  foreach(format DXT1 DXT5A BC7 PVRTC1 PVRTC2 ETC2_EAC_A8 ETC2_EAC_RG11 ASTC ATC FXT1)
    target_compile_definitions(raywright-basis PUBLIC BASISD_SUPPORT_${format}=0)
  endforeach()
  target_compile_definitions(raywright-basis PUBLIC NDEBUG)
  raywright_image_module(ktx2 raywright-basis)
endif()

# cpp-httplib brings OpenSSL and Brotli with it, which only the viewer should wait for.
if(RAYWRIGHT_BUILD_PROGRAM)
  raywright_module(http src/bind/http/server.cpp)
  target_link_libraries(raywright-http PRIVATE PkgConfig::raywright_httplib)
endif()

if(RAYWRIGHT_BUILD_PROGRAM AND MPI_CXX_FOUND)
  raywright_module(mpi src/mpi/messenger.cpp)
  target_link_libraries(raywright-mpi PRIVATE MPI::MPI_CXX)
endif()
