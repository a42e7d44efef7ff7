// An input is an OBJ file and then, from the first "newmtl", the library "a.mtl".
#include "harness.h"
#include "io/readers.h"

void raywright::fuzz(std::string_view input) {
  const size_t library = std::min(input.find("newmtl"), input.size());
  write_beside_model("a.mtl", input.substr(library));
  try_model(read_obj, std::string(input.substr(0, library)));
}
