# Parts that need libraries which not every machine has, or which are slow to load.
# src/base/module.h loads each when it is wanted.

# raywright_module(NAME SOURCE...) makes the target raywright-NAME, which is lib/raywright/NAME.so both in the build
# folder and once installed. The packages do not depend on what it links, unless packaging/make-packages counts
# it among the essentials.
function(raywright_module name)
  add_library(raywright-${name} MODULE ${ARGN})
  set_target_properties(raywright-${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${module_folder}")
  raywright_search_for_libraries(raywright-${name} "$ORIGIN")
  target_include_directories(raywright-${name} PRIVATE src)
  if(RAYWRIGHT_BUILD_PROGRAM)
    add_dependencies(raywright raywright-${name})
  endif()
  if(RAYWRIGHT_INSTALL)
    install(TARGETS raywright-${name} LIBRARY DESTINATION lib/raywright)
  endif()
endfunction()

# cpp-httplib brings OpenSSL and Brotli with it, which only the viewer should wait for.
if(RAYWRIGHT_BUILD_PROGRAM)
  raywright_module(http src/bind/http/server.cpp)
  target_link_libraries(raywright-http PRIVATE PkgConfig::raywright_httplib)
endif()

if(RAYWRIGHT_BUILD_PROGRAM AND MPI_CXX_FOUND)
  raywright_module(mpi src/mpi/messenger.cpp)
  target_link_libraries(raywright-mpi PRIVATE MPI::MPI_CXX)
endif()
