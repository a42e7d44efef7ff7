#include "io/gltf/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/words.h"

namespace raywright::gltf {
namespace {

/// Values do not carry their places, which only a message needs.
std::optional<std::string> way_to(const nlohmann::json* goal, const nlohmann::json& from, int steps_left) {
  if (goal == &from) return "";
  if (!from.is_structured() || steps_left == 0) return std::nullopt;
  size_t index = 0;
  for (auto entry = from.begin(); entry != from.end(); ++entry, ++index) {
    if (const auto rest = way_to(goal, *entry, steps_left - 1))
      return from.is_array() ? fmt::format("[{}]{}", index, *rest) : "." + entry.key() + *rest;
  }
  return std::nullopt;
}

/// Null if there is none.
nlohmann::json* step_into(nlohmann::json& from, const std::string& step) {
  if (from.is_object()) return from.contains(step) ? &from[step] : nullptr;
  const std::optional<size_t> index = index_of_step(step);
  return from.is_array() && index && *index < from.size() ? &from[*index] : nullptr;
}

}  // namespace

std::optional<size_t> index_of_step(std::string_view step) {
  size_t index = 0;
  const auto [end, fault] = std::from_chars(step.data(), step.data() + step.size(), index);
  return fault == std::errc() && end == step.data() + step.size() ? std::optional(index) : std::nullopt;
}

std::vector<std::string> Json::steps_of(std::string_view pointer) {
  std::vector<std::string> steps;
  if (!pointer.starts_with('/')) return steps;
  for (size_t i = 0; i < pointer.size(); ++i) {
    if (pointer[i] == '/') {
      steps.emplace_back();
    } else if (pointer.substr(i, 2) == "~0" || pointer.substr(i, 2) == "~1") {
      steps.back() += pointer[++i] == '0' ? '~' : '/';
    } else {
      steps.back() += pointer[i];
    }
  }
  return steps;
}

bool Json::write(const Tree& tree, std::span<const std::string> steps, std::span<const double> numbers) {
  nlohmann::json* holder = tree.get();
  for (size_t i = 0; holder != nullptr && i + 1 < steps.size(); ++i) holder = step_into(*holder, steps[i]);
  if (holder == nullptr) return false;
  nlohmann::json* place = holder->is_object() ? &(*holder)[steps.back()] : step_into(*holder, steps.back());
  const auto is_number = [](const nlohmann::json& value) { return value.is_number(); };
  // Going through a number gives itself, and through null, nothing.
  if (place == nullptr || place->is_object() || !std::all_of(place->begin(), place->end(), is_number))
    return false;
  if (numbers.size() == 1) {
    *place = numbers.front();
  } else {
    *place = std::vector(numbers.begin(), numbers.end());
  }
  return true;
}

Json::Tree Json::parse(std::string_view text, const std::string& file) {
  try {
    return std::make_shared<nlohmann::json>(nlohmann::json::parse(text));
  } catch (const nlohmann::json::parse_error& error) {
    if (error.byte > text.size()) throw Error(file, "the file is truncated: its JSON does not end");
    const size_t at = std::max<size_t>(error.byte, 1) - 1;
    throw Error(file, 1 + std::ranges::count(text.substr(0, at), '\n'),
                "this is not valid JSON, at " + quote(text.substr(at, 20)));
  } catch (const nlohmann::json::out_of_range&) {
    throw Error(file, "a number in its JSON is too large");
  }
}

Json Json::operator[](std::string_view key) const {
  if (*this) {
    expect(value_->is_object(), "an object");
    const auto member = value_->find(key);
    // Some exporters write null for what they leave out.
    if (member != value_->end() && !member->is_null()) return {root_, &*member};
  }
  return {root_, value_, absent_ + "." + std::string(key)};
}

size_t Json::size() const {
  if (!*this) return 0;
  expect(value_->is_array(), "an array");
  return value_->size();
}

Json Json::item(size_t index) const {
  if (index < size()) return {root_, &(*value_)[index]};
  return {root_, value_, fmt::format("{}[{}]", absent_, index)};
}

std::vector<Json> Json::items() const {
  std::vector<Json> all;
  all.reserve(size());
  for (size_t i = 0; i < size(); ++i) all.push_back(item(i));
  return all;
}

size_t Json::index_in(const Json& list) const {
  const size_t index = whole();
  if (index >= list.size())
    fail(fmt::format("has the index {}, which is out of range: there are {} {}", index, list.size(),
                     list.place()));
  return index;
}

size_t Json::whole(std::optional<size_t> fallback) const {
  if (!*this && fallback) return *fallback;
  const double value = number();
  expect(value >= 0 && value <= 0x1p48 && value == std::floor(value), "a whole number from 0 to 2^48");
  return static_cast<size_t>(value);
}

double Json::number(std::optional<double> fallback) const {
  if (!*this && fallback) return *fallback;
  expect(value_->is_number(), "a number");
  return value_->get<double>();
}

bool Json::flag(bool fallback) const {
  if (!*this) return fallback;
  expect(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

std::string_view Json::text(std::optional<std::string_view> fallback) const {
  if (!*this && fallback) return *fallback;
  expect(value_->is_string(), "a string");
  return value_->get_ref<const std::string&>();
}

std::string Json::place() const {
  constexpr int kDeepestRead = 12;
  const std::string way = way_to(value_, *root_, kDeepestRead).value_or("") + absent_;
  return way.empty() ? "the JSON" : way.substr(1);
}

void Json::fail(std::string_view fault) const {
  throw Error(fmt::format("{} {}", place(), fault));
}

void Json::expect(bool holds, std::string_view kind) const {
  if (!*this) fail("is missing");
  if (!holds) fail(fmt::format("must be {}", kind));
}

void Json::read_numbers(std::span<double> numbers) const {
  // A colour sometimes has an alpha that it should not.
  if (size() < numbers.size()) fail(fmt::format("must have {} numbers", numbers.size()));
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = item(i).number();
}

}  // namespace raywright::gltf
