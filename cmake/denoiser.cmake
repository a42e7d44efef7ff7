# Open Image Denoise, which is optional.

set(denoiser_licences "")
set(runtime_is_gathered FALSE)

find_package(OpenImageDenoise 2.3 QUIET HINTS "${PROJECT_SOURCE_DIR}/.deps/conda")
if(NOT OpenImageDenoise_FOUND)
  if(NOT RAYWRIGHT_DENOISER_ADVICE_GIVEN)
    message(NOTICE
      "Open Image Denoise 2.3 or later was not found, so pictures will take more samples and more time.\n"
      "To get it, run ./dev build where conda-forge can be reached, or add its folder to CMAKE_PREFIX_PATH.")
    set(RAYWRIGHT_DENOISER_ADVICE_GIVEN TRUE CACHE INTERNAL "")
  endif()
  return()
endif()

add_library(raywright-denoiser INTERFACE)
raywright_folder_to_gather(denoiser_folder OpenImageDenoise)
if(NOT denoiser_folder)
  target_link_libraries(raywright-denoiser INTERFACE OpenImageDenoise)
  return()
endif()

set(denoiser_name libOpenImageDenoise.so.${OpenImageDenoise_VERSION_MAJOR})
raywright_gather_libraries("${denoiser_folder}" ${denoiser_name}
  libOpenImageDenoise_core.so.${OpenImageDenoise_VERSION} libOpenImageDenoise_device_cpu.so.${OpenImageDenoise_VERSION})
target_include_directories(raywright-denoiser
  SYSTEM INTERFACE $<TARGET_PROPERTY:OpenImageDenoise,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(raywright-denoiser INTERFACE "${module_folder}/${denoiser_name}")
file(GLOB denoiser_licences
  "${denoiser_folder}/../share/doc/OpenImageDenoise/*.txt" "${denoiser_folder}/../doc/*.txt")

# It may have been built for a newer oneTBB or C++ library than the system's. Then it brings its own, which are
# compatible with the system's and take their place.
option(RAYWRIGHT_GATHER_RUNTIME "Use the denoiser's own oneTBB and C++ library, even if the system's would do" OFF)
execute_process(COMMAND ldd -r ${gathered_libraries} OUTPUT_VARIABLE loading ERROR_VARIABLE loading)
string(REGEX MATCH "(GLIBCXX|CXXABI)_[0-9.]+. not found" denoiser_needs_newer_cxx "${loading}")
# After that test, which it would fail where there is no driver. The denoiser then does without it.
raywright_gather_libraries("${denoiser_folder}" libOpenImageDenoise_device_cuda.so.${OpenImageDenoise_VERSION})
if(RAYWRIGHT_GATHER_RUNTIME OR loading MATCHES "not found|undefined symbol")
  set(runtime_is_gathered TRUE)
  raywright_gather_libraries("${denoiser_folder}" libtbb.so.12 libstdc++.so.6 libgcc_s.so.1)
  if(EXISTS "${module_folder}/libtbb.so.12")
    set_target_properties(TBB::tbb
      PROPERTIES IMPORTED_CONFIGURATIONS "" IMPORTED_LOCATION "${module_folder}/libtbb.so.12")
  endif()
  target_link_options(raywright-denoiser INTERFACE LINKER:--allow-shlib-undefined)
  file(GLOB runtime_licences "${denoiser_folder}/../share/licenses/libstdc++/*")
  list(APPEND denoiser_licences ${runtime_licences})
endif()
