// An input is a STEP file and then, after a zero byte, the file "a.stp" that it may name.
#include "harness.h"
#include "io/readers.h"

void raywright::fuzz(std::string_view input) {
  const std::string_view model = input.substr(0, input.find('\0'));
  write_beside_model("a.stp", input.substr(std::min(model.size() + 1, input.size())));
  try_model(read_step, std::string(model));
}
