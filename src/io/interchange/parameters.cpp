#include "io/interchange/parameters.h"

#include <fmt/format.h>

#include "base/spelling.h"
#include "base/words.h"

namespace raywright::interchange {

void Parameter::fail(std::string_view fault) const {
  place.fail(fmt::format("{} {}", name.empty() ? "<" + printable(type) + ">" : quote(name), fault));
}

std::span<const double> Parameter::exactly(size_t count) const {
  if (numbers.size() != count || !words.empty())
    fail(count == 1 ? "must be one number"
                    : fmt::format("must be {} numbers, not {}", count, numbers.size()));
  return numbers;
}

std::span<const double> Parameter::groups_of(size_t count) const {
  if (!words.empty()) fail("must be numbers");
  if (numbers.size() % count != 0)
    fail(fmt::format("has {} numbers, which is not a multiple of {}", numbers.size(), count));
  return numbers;
}

double Parameter::number(const NumberRange& range) const {
  const double value = exactly(1).front();
  if (value >= range.least && value <= range.most) return value;
  fail(fmt::format("must be {}, not {}",
                   range.phrase.empty() ? fmt::format("from {} to {}", range.least, range.most)
                                        : std::string(range.phrase),
                   value));
}

const std::string& Parameter::word() const {
  if (words.size() != 1) fail("must be one string");
  return words.front();
}

Parameter& Parameters::add() {
  constexpr size_t kMostParameters = 1 << 24;
  if (count_ == kMostParameters) throw Error("one thing has more than the limit of 16 million parameters");
  if (count_ == items_.size()) items_.emplace_back();
  Parameter& added = items_[count_++];
  added.numbers.clear();
  added.words.clear();
  added.is_read = false;
  return added;
}

const Parameter* Parameters::find(std::string_view name) const {
  constexpr size_t kMostRemembered = 64;
  if (asked_.size() < kMostRemembered) asked_.push_back(name);
  for (const Parameter& parameter : all()) {
    if (parameter.name != name) continue;
    parameter.is_read = true;
    return &parameter;
  }
  return nullptr;
}

const Parameter& Parameters::need(std::string_view name) const {
  const Parameter* found = find(name);
  if (found == nullptr) place.fail(fmt::format("{} needs '{}'", title(), name));
  return *found;
}

void Parameters::ignore(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) find(name);
}

void Parameters::ignore_all() const {
  for (const Parameter& parameter : all()) parameter.is_read = true;
}

double Parameters::number(std::string_view name, double fallback, const NumberRange& range) const {
  const Parameter* found = find(name);
  return found != nullptr ? found->number(range) : fallback;
}

int Parameters::integer(std::string_view name, int fallback, int least, int most) const {
  const double value = number(name, fallback, {1.0 * least, 1.0 * most});
  if (value != std::floor(value)) need(name).fail(fmt::format("must be a whole number, not {}", value));
  return static_cast<int>(value);
}

bool Parameters::flag(std::string_view name, bool fallback) const {
  return find(name) != nullptr ? choice(name, {"false", "true"}) == 1 : fallback;
}

std::string Parameters::word(std::string_view name, std::string_view fallback) const {
  const Parameter* found = find(name);
  return found != nullptr ? found->word() : std::string(fallback);
}

size_t Parameters::choice(std::string_view name, std::initializer_list<std::string_view> words) const {
  const Parameter* found = find(name);
  if (found == nullptr) return 0;
  const auto* match = std::ranges::find_if(
      words, [&](std::string_view own) { return equals_ignoring_case(own, found->word()); });
  if (match == words.end())
    found->fail(fmt::format("must be one of {}, not {}", fmt::join(words, ", "), quote(found->word())));
  return match - words.begin();
}

Vec3d Parameters::vector(std::string_view name, Vec3d fallback) const {
  const Parameter* found = find(name);
  if (found == nullptr) return fallback;
  const std::span<const double> three = found->exactly(3);
  return {three[0], three[1], three[2]};
}

std::span<const double> Parameters::list(std::string_view name, size_t group) const {
  const Parameter* found = find(name);
  return found != nullptr ? found->groups_of(group) : std::span<const double>();
}

std::string Parameters::title() const {
  return fmt::format("the {} {}", family, quote(type));
}

std::string Parameters::suggestion_for(std::string_view name) const {
  return suggest(name, std::vector<std::string>(asked_.begin(), asked_.end()));
}

void Parameters::refuse_type(std::span<const std::string> known) const {
  place.fail(fmt::format("{} is unknown{}", title(), suggest(type, known)));
}

std::vector<double> numbers_in(std::string_view text) {
  constexpr std::string_view kBetween = " \t\r\n,:\xEF\xBB\xBF\xC2\xA0";
  std::vector<double> numbers;
  for (size_t start = 0; (start = text.find_first_not_of(kBetween)) != std::string_view::npos;) {
    text.remove_prefix(start);
    if (text.starts_with('#')) {
      text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    } else if (const std::string_view rest = text;
               !take_number(text, numbers.emplace_back()) ||
               (!text.empty() && kBetween.find(text[0]) == std::string_view::npos)) {
      throw Error("expected a number, found " + quote(rest.substr(0, rest.find_first_of(" \t\r\n,"))));
    }
  }
  return numbers;
}

}  // namespace raywright::interchange
