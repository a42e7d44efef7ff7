# meshoptimizer. KHR_meshopt_compression needs 1.0 in full, so the one that ./dev gets comes before the system's.

set(meshoptimizer_prefix "${PROJECT_SOURCE_DIR}/.deps/meshoptimizer")
set(meshoptimizer_licence "")
if(EXISTS "${meshoptimizer_prefix}/lib/cmake/meshoptimizer" AND NOT CMAKE_CROSSCOMPILING)
  set(meshoptimizer_DIR "${meshoptimizer_prefix}/lib/cmake/meshoptimizer")
endif()
find_package(meshoptimizer REQUIRED)

add_library(raywright-meshoptimizer INTERFACE)
raywright_folder_to_gather(meshoptimizer_folder meshoptimizer::meshoptimizer)
if(NOT meshoptimizer_folder OR CMAKE_CROSSCOMPILING)
  target_link_libraries(raywright-meshoptimizer INTERFACE meshoptimizer::meshoptimizer)
  return()
endif()

get_target_property(configuration meshoptimizer::meshoptimizer IMPORTED_CONFIGURATIONS)
list(GET configuration 0 configuration)
get_target_property(meshoptimizer_name meshoptimizer::meshoptimizer IMPORTED_SONAME_${configuration})
raywright_gather_libraries("${meshoptimizer_folder}" ${meshoptimizer_name})
get_target_property(meshoptimizer_headers meshoptimizer::meshoptimizer INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(raywright-meshoptimizer SYSTEM INTERFACE "${meshoptimizer_headers}")
target_link_libraries(raywright-meshoptimizer INTERFACE "${module_folder}/${meshoptimizer_name}")

# Its licence is installed only as the header's last comment.
file(READ "${meshoptimizer_headers}/meshoptimizer.h" header)
string(FIND "${header}" "/**" start REVERSE)
string(SUBSTRING "${header}" ${start} -1 notice)
set(meshoptimizer_licence "${PROJECT_BINARY_DIR}/meshoptimizer/LICENSE")
file(WRITE "${meshoptimizer_licence}" "${notice}")
