#include <fmt/format.h>
#include <unistd.h>

#include <system_error>

#include "bind/cli/commands.h"
#include "bind/cli/console.h"
#include "io/text.h"
#include "query/ray_caster.h"

namespace raywright {
namespace {

constexpr const char* kSource = "standard input";
constexpr size_t kLongestLine = 1 << 20;

/// Nothing for a blank line or a comment.
std::optional<QueryRay> parse_ray(std::string_view line, size_t number) {
  TextScanner words(line, kSource);
  if (words.at_statement_end()) return std::nullopt;
  QueryRay ray;
  bool whole = true;
  for (int i = 0; i < 6; ++i) {
    const std::optional<double> value = words.try_number();
    whole = whole && value && std::isfinite(*value);
    (i < 3 ? ray.origin : ray.direction)[i % 3] = value.value_or(0);
  }
  if (!whole || !words.at_statement_end()) {
    throw Error(kSource, number,
                "expected six numbers with spaces between them, 'ox oy oz dx dy dz', not " + quote(line));
  }
  if (ray.direction == Vec3d{}) throw Error(kSource, number, "the direction is zero");
  return ray;
}

void answer(const RayCaster& caster, std::span<const QueryRay> rays) {
  std::string text;
  for (const QueryHit& hit : caster.cast_all(rays)) {
    // Adding zero turns -0 into 0.
    const Vec3d normal = to_double(hit.normal) + Vec3d{};
    text += hit.found() ? fmt::format("{:.9g} {:.9g} {:.9g} {:.9g}\n", hit.t, normal.x, normal.y, normal.z)
                        : "miss\n";
  }
  print_result(text);
}

/// Appends whatever has arrived. False at the end of the input.
bool read_more(std::string& text) {
  const size_t old_size = text.size();
  text.resize(old_size + kLongestLine);
  const ssize_t count = read(STDIN_FILENO, text.data() + old_size, kLongestLine);
  if (count < 0) throw Error(kSource, std::generic_category().message(errno));
  text.resize(old_size + static_cast<size_t>(count));
  return count > 0;
}

}  // namespace

/// Answers each line as soon as it has come, so that a script can choose its next ray by the last answer.
void run_trace(const Arguments& arguments) {
  const RayCaster caster(load_input(arguments.request));
  std::string pending;
  size_t line_number = 0;
  for (bool more = true; more;) {
    more = read_more(pending);
    if (!more) pending += '\n';
    std::vector<QueryRay> rays;
    size_t start = 0;
    for (size_t end = 0; (end = pending.find_first_of("\r\n", start)) != std::string::npos; start = end + 1) {
      if (const auto ray = parse_ray(std::string_view(pending).substr(start, end - start), line_number + 1))
        rays.push_back(*ray);
      line_number += static_cast<size_t>(pending[end] == '\n');
    }
    pending.erase(0, start);
    if (pending.size() > kLongestLine)
      throw Error(kSource, line_number + 1, "the line is far too long to be a ray");
    answer(caster, rays);
  }
}

}  // namespace raywright
