// ZIP archives: the names of their entries, the choice of a model, and the files that it names.
#include "harness.h"
#include "io/readers.h"
#include "zipped_input.h"

void raywright::fuzz(std::string_view input) {
  try_model(read_zip, zipped_input(input));
}
