# Parts that need libraries which not every machine has. src/base/module.h loads each when it is wanted.

# raywright_module(NAME SOURCE...) makes the target raywright-NAME, which is lib/raywright/NAME.so both in the build
# folder and once installed. The packages do not depend on what it links. It must export its entry points itself.
function(raywright_module name)
  add_library(raywright-${name} MODULE ${ARGN})
  set_target_properties(raywright-${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/raywright")
  target_include_directories(raywright-${name} PRIVATE src)
  add_dependencies(raywright raywright-${name})
endfunction()

# cpp-httplib brings OpenSSL and Brotli with it, which only the viewer should wait for.
raywright_module(http src/http/server.cpp)
target_link_libraries(raywright-http PRIVATE PkgConfig::httplib)

if(MPI_CXX_FOUND)
  raywright_module(mpi src/mpi/messenger.cpp)
  target_link_libraries(raywright-mpi PRIVATE MPI::MPI_CXX)
endif()
