#include "harness.h"
#include "io/readers.h"

void raywright::fuzz(std::string_view input) {
  try_model(read_stl, std::string(input));
}
