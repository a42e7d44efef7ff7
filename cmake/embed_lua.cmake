# embed_lua(TARGET FILE NAME) compiles the text of a Lua file into the target, as the string raywright::NAME.
function(embed_lua target file name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" text)
  set(source "${PROJECT_BINARY_DIR}/embedded/${name}.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
namespace raywright {
extern const char* const @name@ = R"lua(@text@)lua";
}
]])
  target_sources(${target} PRIVATE "${source}")
endfunction()
