# Text files that are compiled into a target.

function(raywright_as_cpp_string variable file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" text)
  set(${variable} "R\"embedded(${text})embedded\"" PARENT_SCOPE)
endfunction()

function(raywright_embed_source target name code)
  set(source "${PROJECT_BINARY_DIR}/embedded/${name}.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT "namespace raywright {\n@code@\n}\n")
  target_sources(${target} PRIVATE "${source}")
endfunction()

# raywright_embed_text(TARGET FILE NAME) makes the string raywright::NAME.
function(raywright_embed_text target file name)
  raywright_as_cpp_string(text "${file}")
  raywright_embed_source(${target} ${name} "extern const char* const ${name} = ${text};")
endfunction()

# raywright_embed_files(TARGET NAME FILE...) makes raywright::NAME point to each file's name and text in turn, and
# then a null.
function(raywright_embed_files target name)
  set(strings "")
  foreach(file IN LISTS ARGN)
    raywright_as_cpp_string(text "${file}")
    cmake_path(GET file FILENAME file_name)
    string(APPEND strings "\"${file_name}\", ${text},\n")
  endforeach()
  raywright_embed_source(${target} ${name}
    "static const char* const strings[] = {\n${strings}nullptr};\nextern const char* const* const ${name} = strings;")
endfunction()
