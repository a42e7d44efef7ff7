#include "base/spelling.h"

#include <algorithm>
#include <numeric>

#include "base/words.h"

namespace raywright {
namespace {

/// Levenshtein's.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view typed, std::span<const std::string> known) {
  const auto distance = [&](const std::string& name) { return edit_distance(typed, name); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end() || distance(*nearest) > std::max<size_t>(typed.size() / 3, 2)) return {};
  return "; did you mean '" + *nearest + "'?";
}

std::vector<std::string> nearest_names(std::string_view typed, std::span<const std::string> known,
                                       size_t count) {
  const std::string wanted = lower_case(typed);
  std::vector<std::tuple<bool, size_t, size_t>> ranked;
  for (const std::string& name : known) {
    const std::string own = lower_case(name);
    ranked.emplace_back(own.find(wanted) == std::string::npos, edit_distance(wanted, own), ranked.size());
  }
  std::ranges::sort(ranked);
  std::vector<std::string> nearest(std::min(count, ranked.size()));
  for (size_t i = 0; i < nearest.size(); ++i) nearest[i] = known[std::get<2>(ranked[i])];
  return nearest;
}

}  // namespace raywright
