# The command line program.

raywright_glob(program_sources src/bind/cli/*.cpp)
# The command line's parser is large and runs once.
set_source_files_properties(src/bind/cli/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(raywright ${program_sources})
set_target_properties(raywright PROPERTIES UNITY_BUILD_MODE GROUP)
add_dependencies(raywright raywright-modules)
# nvcc takes a fifth of a first build, so the program alone does not wait for it.
add_custom_target(raywright-with-gpu)
add_dependencies(raywright-with-gpu raywright)
if(TARGET raywright-cuda)
  add_dependencies(raywright-with-gpu raywright-cuda)
endif()
# The second folder is for a copy of the program alone. Installing drops it.
raywright_search_for_libraries(raywright "$ORIGIN/../lib/raywright;${module_folder}")
target_compile_definitions(raywright PRIVATE RAYWRIGHT_VERSION="${PROJECT_VERSION}")
target_link_libraries(raywright PRIVATE raywright-core CLI11::CLI11 nlohmann_json::nlohmann_json)
