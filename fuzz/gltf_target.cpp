// An input is a GLB, or else JSON and then, after a zero byte, the buffer "a.bin". That lets the JSON change
// its length, which in a GLB it cannot.
#include "harness.h"
#include "io/readers.h"

void raywright::fuzz(std::string_view input) {
  const std::string_view model = input.starts_with("glTF") ? input : input.substr(0, input.find('\0'));
  write_beside_model("a.bin", input.substr(std::min(model.size() + 1, input.size())));
  try_model(read_gltf, std::string(model));
}
