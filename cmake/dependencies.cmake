# Finds the libraries. Nothing is downloaded: ./dev installs them, or any installation that CMake can see will do.

find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(FastFloat REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libdeflate libturbojpeg libwebp OpenEXR stb libxxhash)
pkg_check_modules(packages REQUIRED IMPORTED_TARGET libzip expat)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
# Built as C++, Lua raises its errors as exceptions, so they unwind our frames properly.
pkg_search_module(lua REQUIRED IMPORTED_TARGET lua5.4-c++ lua++5.4 lua++)

# Draco's shared library would slow every start, so its static one is preferred.
find_library(Draco_LIBRARY NAMES libdraco.a draco REQUIRED)
find_path(Draco_INCLUDE_DIR draco/compression/decode.h REQUIRED)
find_package(meshoptimizer REQUIRED)

# Without it, all but running under mpirun works.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)

# Debian's CMake package for OpenSubdiv names files that it does not install.
find_library(OpenSubdiv_LIBRARY osdCPU REQUIRED)
find_path(OpenSubdiv_INCLUDE_DIR opensubdiv/bfr/surface.h REQUIRED)

# Only for the benchmark of the readers.
pkg_check_modules(assimp QUIET IMPORTED_TARGET assimp)

# Only these two are looked for in ./dev's conda folder, which also holds copies of system libraries.
set(conda_prefix "${PROJECT_SOURCE_DIR}/.deps/conda")
find_package(OpenImageDenoise 2.3 QUIET HINTS "${conda_prefix}")
find_package(embree 4 QUIET HINTS "${conda_prefix}")

# The denoiser from conda brings its own oneTBB and C++ library, newer than the system's and compatible with
# them. A process holds one of each, so link the oneTBB that will be loaded, and leave its needs to the loader.
set(conda_tbb "${conda_prefix}/lib/libtbb.so.12")
cmake_path(IS_PREFIX conda_prefix "${OpenImageDenoise_DIR}" denoiser_is_from_conda)
if(denoiser_is_from_conda AND EXISTS "${conda_tbb}")
  set_target_properties(TBB::tbb PROPERTIES IMPORTED_CONFIGURATIONS "" IMPORTED_LOCATION "${conda_tbb}")
  target_link_options(TBB::tbb INTERFACE LINKER:--allow-shlib-undefined)
endif()

if(NOT OpenImageDenoise_FOUND AND NOT RAYWRIGHT_DENOISER_ADVICE_GIVEN)
  message(NOTICE
    "Open Image Denoise 2.3 or later was not found, so pictures will take more samples and more time.\n"
    "To get it, install micromamba, mamba or conda and run ./dev build, or add its folder to CMAKE_PREFIX_PATH.")
  set(RAYWRIGHT_DENOISER_ADVICE_GIVEN TRUE CACHE INTERNAL "")
endif()
