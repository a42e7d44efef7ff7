// An input is a Mitsuba scene and then, after a zero byte, the file "a" that it may name.
#include "harness.h"
#include "io/readers.h"

void raywright::fuzz(std::string_view input) {
  const std::string_view scene = input.substr(0, input.find('\0'));
  write_beside_model("a", input.substr(std::min(scene.size() + 1, input.size())));
  try_model(read_mitsuba, std::string(scene));
}
