// The stamp is looked for in any file that has an output's name.
#include "harness.h"
#include "image/stamp.h"

void raywright::fuzz(std::string_view input) {
  stamp_in(input);
}
