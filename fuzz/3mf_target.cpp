// 3MF packages.
#include "harness.h"
#include "io/readers.h"
#include "zipped_input.h"

void raywright::fuzz(std::string_view input) {
  try_model(read_3mf, zipped_input(input));
}
