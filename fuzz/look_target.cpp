// The value of --part: a pattern, and a look. A part's name follows on the next line.
#include <cstdlib>

#include "base/words.h"
#include "harness.h"
#include "material/presets.h"

void raywright::fuzz(std::string_view input) {
  const std::string_view option = input.substr(0, input.find('\n')), name = input.substr(option.size());
  const std::string_view pattern = option.substr(0, option.rfind('='));
  // Whatever matches still does with a star at each end.
  if (matches_pattern(name, pattern) && !matches_pattern(name, "*" + std::string(pattern) + "*"))
    std::abort();
  preset_material(parse_look(std::string(option.substr(std::min(pattern.size() + 1, option.size())))), 1);
}
