# Finds the libraries. Nothing is downloaded: ./dev installs them, or any installation that CMake can see will do.

find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
# These names are shared with any project that includes this one.
pkg_check_modules(raywright_codecs REQUIRED IMPORTED_TARGET
  libdeflate libjpeg libwebp libwebpmux OpenEXR stb libxxhash)
pkg_check_modules(raywright_packages REQUIRED IMPORTED_TARGET libzip zlib expat pugixml)
pkg_check_modules(raywright_tiff REQUIRED IMPORTED_TARGET libtiff-4>=4.5 Imath)
# Built as C++, Lua raises its errors as exceptions, so they unwind our frames properly.
pkg_search_module(raywright_lua REQUIRED IMPORTED_TARGET lua5.4-c++ lua++5.4 lua++)

# Draco's shared library would slow every start, so its static one is preferred.
find_library(Draco_LIBRARY NAMES libdraco.a draco REQUIRED)
find_path(Draco_INCLUDE_DIR draco/compression/decode.h REQUIRED)

find_path(NanoVDB_INCLUDE_DIR nanovdb/NanoVDB.h REQUIRED)

# Basis Universal's transcoder is used as source. Without it, all but KTX2 textures works.
find_path(BasisUniversal_DIR transcoder/basisu_transcoder.cpp
  HINTS "${PROJECT_SOURCE_DIR}/.deps/basis_universal" NO_CMAKE_FIND_ROOT_PATH)
if(BasisUniversal_DIR)
  pkg_check_modules(raywright_zstd REQUIRED IMPORTED_TARGET libzstd)
endif()

# Debian's CMake package for OpenSubdiv names files that it does not install.
find_library(OpenSubdiv_LIBRARY osdCPU REQUIRED)
find_path(OpenSubdiv_INCLUDE_DIR opensubdiv/bfr/surface.h REQUIRED)

if(RAYWRIGHT_BUILD_PROGRAM)
  find_package(CLI11 REQUIRED)
  pkg_check_modules(raywright_httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  # Without it, all but running under mpirun works.
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
