# Libraries that are not the system's own are gathered in lib/raywright, so that the build folder is laid out as an
# installation is, and nothing else is loaded from the folder that they came from.

file(GLOB stale_libraries "${module_folder}/lib*")
if(stale_libraries)
  file(REMOVE ${stale_libraries})
endif()
set(gathered_libraries "")

# Sets VARIABLE to the folder of an imported library, or to nothing if that needs no gathering.
function(raywright_folder_to_gather variable target)
  get_target_property(file ${target} LOCATION)
  get_target_property(type ${target} TYPE)
  cmake_path(GET file PARENT_PATH folder)
  if(folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES OR NOT type STREQUAL "SHARED_LIBRARY")
    set(folder "")
  endif()
  set(${variable} "${folder}" PARENT_SCOPE)
endfunction()

# Puts those of the files in FOLDER that exist in lib/raywright, and adds them to `gathered_libraries`.
function(raywright_gather_libraries folder)
  file(MAKE_DIRECTORY "${module_folder}")
  foreach(name IN LISTS ARGN)
    if(EXISTS "${folder}/${name}")
      file(REAL_PATH "${folder}/${name}" original)
      file(CREATE_LINK "${original}" "${module_folder}/${name}" COPY_ON_ERROR)
      list(APPEND gathered_libraries "${module_folder}/${name}")
    endif()
  endforeach()
  set(gathered_libraries ${gathered_libraries} PARENT_SCOPE)
endfunction()
