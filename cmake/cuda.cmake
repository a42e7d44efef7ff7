# The CUDA module, where there is an nvcc of CUDA 13 or later. It carries CUDA's runtime, and so needs only the driver.

find_package(CUDAToolkit 13 QUIET)
if(NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE)
  return()
endif()

# One pass of the front end serves all cards. Code runs on later cards of its major version too, and those after sm_12x
# take the PTX.
set(RAYWRIGHT_CUDA_CODE sm_75,sm_80,sm_86,sm_90,sm_100,sm_120 CACHE STRING "The GPUs to compile for, as nvcc's -code")
set(nvcc "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${CMAKE_CXX_COMPILER}" -Xcompiler=-fPIC,-fvisibility=hidden
  -arch=compute_75 -code=${RAYWRIGHT_CUDA_CODE},compute_75 --threads=0 -Xfatbin=-compress-all --compress-mode=size)
separate_arguments(cuda_flags UNIX_COMMAND "${CMAKE_CUDA_FLAGS}")
list(APPEND nvcc ${cuda_flags})
if(CMAKE_CXX_FLAGS MATCHES -Werror)
  list(APPEND nvcc --Werror=all-warnings)
endif()

# It refuses a C++ compiler that is newer than itself, which must not stop the rest of the build.
execute_process(COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${CMAKE_CXX_COMPILER}" -std=c++20 -E -x cu /dev/null
  RESULT_VARIABLE nvcc_status OUTPUT_QUIET ERROR_VARIABLE nvcc_complaint)
if(NOT nvcc_status EQUAL 0)
  message(NOTICE "The CUDA module is left out, as nvcc does not work with this compiler:\n${nvcc_complaint}")
  return()
endif()

# nvcc is called directly, as CMake before 3.25.2 cannot ask it for C++20.
set(cuda_folder "${PROJECT_BINARY_DIR}/cuda")
file(MAKE_DIRECTORY "${cuda_folder}")
function(raywright_compile_cuda name mode)
  add_custom_command(OUTPUT "${cuda_folder}/${name}.o" "${cuda_folder}/${name}.ptx"
    COMMAND ${nvcc} -std=c++20 --expt-relaxed-constexpr --fmad=false -maxrregcount=128 -I "${PROJECT_SOURCE_DIR}/src"
            --keep --keep-dir "${cuda_folder}" -MD -MF "${cuda_folder}/${name}.d"
            ${mode} "${PROJECT_SOURCE_DIR}/src/device/cuda/${name}.cu" -o "${cuda_folder}/${name}.o"
    DEPFILE "${cuda_folder}/${name}.d"
    DEPENDS src/device/cuda/${name}.cu
    COMMENT "Building CUDA object src/device/cuda/${name}.cu"
    VERBATIM)
endfunction()
raywright_compile_cuda(plain --compile)
# Relocatable, or the shapes would be compiled anew for each stage, which takes ten times as long.
raywright_compile_cuda(device --device-c)
add_custom_command(OUTPUT "${cuda_folder}/linked.o"
  COMMAND ${nvcc} --device-link --cudadevrt=none "${cuda_folder}/device.o" -o "${cuda_folder}/linked.o"
  DEPENDS "${cuda_folder}/device.o"
  VERBATIM)
raywright_module(cuda "${cuda_folder}/plain.o" "${cuda_folder}/device.o" "${cuda_folder}/linked.o")
set_target_properties(raywright-cuda PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(raywright-cuda PRIVATE CUDA::cudart_static)

# The terms of the runtime that it carries, where NVIDIA's installer, archives and wheels put them.
cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit)
file(GLOB cuda_licences "${toolkit}/EULA.txt" "${toolkit}/LICENSE" "${toolkit}/*/nvidia_cuda_runtime*/licenses/*")
