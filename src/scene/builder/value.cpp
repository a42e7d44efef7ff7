#include "scene/builder/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/spelling.h"
#include "base/words.h"

namespace raywright {
namespace {

/// The suggestion if there is one, and else all the names.
std::string help_with(std::string_view typed, std::span<const std::string> names) {
  const std::string nearest = suggest(typed.substr(0, 100), names);
  return nearest.empty() ? fmt::format("; known are {}", fmt::join(names, ", ")) : nearest;
}

bool is_whole_within(double value, double least, double most) {
  return value >= least && value <= most && value == std::floor(value);
}

}  // namespace

double Value::number(const NumberRange& range) const {
  const double value = type_ == Type::kNumber ? source_->number(handle_) : std::nan("");
  if (value >= range.least && value <= range.most) return value;
  if (range.phrase.empty()) fail_expecting(fmt::format("a number from {} to {}", range.least, range.most));
  if (std::abs(value) > kMaxCoordinate && range.most == kMaxCoordinate)
    fail_expecting(fmt::format("{}, within the limit of {}", range.phrase, kMaxCoordinate));
  fail_expecting(range.phrase);
}

int64_t Value::integer(int64_t least, int64_t most) const {
  const double value = type_ == Type::kNumber ? source_->number(handle_) : std::nan("");
  if (!is_whole_within(value, static_cast<double>(least), static_cast<double>(most)))
    fail_expecting(fmt::format("a whole number from {} to {}", least, most));
  return static_cast<int64_t>(value);
}

uint32_t Value::index_into(size_t count) const {
  const size_t first = source_->first_index();
  const double index = type_ == Type::kNumber ? source_->number(handle_) - static_cast<double>(first) : -1;
  if (!is_whole_within(index, 0, static_cast<double>(count) - 1))
    fail_expecting(fmt::format("an index from {} to {}", first, first + count - 1));
  return static_cast<uint32_t>(index);
}

bool Value::flag() const {
  if (type_ != Type::kFlag) fail_expecting("true or false");
  return source_->number(handle_) != 0;
}

std::string_view Value::text() const {
  if (type_ != Type::kText) fail_expecting("a string");
  return source_->text(handle_);
}

bool Value::is_word(std::string_view word) const {
  return type_ == Type::kText && equals_ignoring_case(word, text());
}

size_t Value::choice(std::span<const std::string> words) const {
  const auto found = std::ranges::find_if(words, [&](const std::string& word) { return is_word(word); });
  if (found != words.end()) return static_cast<size_t>(found - words.begin());
  const std::string expected = words.size() > 3 ? fmt::format("one of {}", fmt::join(words, ", "))
                                                : fmt::format("'{}'", fmt::join(words, "' or '"));
  if (type_ != Type::kText) fail_expecting(expected);
  fail(fmt::format("must be {}, not {}", expected, quote(text())));
}

std::filesystem::path Value::file() const {
  const std::string name(text());
  if (name.empty() || name.find('\0') != std::string::npos) fail_expecting("a file's name");
  return source_->find_file(name);
}

void Value::read(std::span<double> numbers, const NumberRange& range) const {
  if (type_ != Type::kTable || source_->length(handle_) != numbers.size())
    fail_expecting(fmt::format("a list of {} numbers", numbers.size()));
  for (size_t i = 0; i < numbers.size(); ++i)
    with_item(i + 1, [&](const Value& item) { numbers[i] = item.number(range); });
}

Vec3d Value::vector() const {
  if (type_ != Type::kTable) fail_expecting("a list of 3 numbers");
  return triple(kAnyNumber);
}

Vec3d Value::direction() const {
  const Vec3d value = vector();
  if (length(value) == 0) fail("has zero length, so it gives no direction");
  return value;
}

Vec3d Value::triple(const NumberRange& range) const {
  if (type_ == Type::kNumber) return Vec3d::all(number(range));
  if (type_ != Type::kTable) fail_expecting("a number or a list of 3");
  std::array<double, 3> numbers{};
  read(numbers, range);
  return {numbers[0], numbers[1], numbers[2]};
}

Color Value::color(const NumberRange& range) const {
  if (type_ == Type::kNumber || type_ == Type::kTable) return to_float(triple(range));
  const std::string_view code = type_ == Type::kText ? text() : "";
  uint32_t rgb = 0;
  if (code.size() != 7 || code[0] != '#' ||
      std::from_chars(&code[1], &code[6] + 1, rgb, 16).ptr != &code[6] + 1)
    fail_expecting("a colour: {r, g, b}, one number or \"#rrggbb\"");
  return hex_color(rgb);
}

size_t Value::size() const {
  if (type_ != Type::kTable) fail_expecting("a list");
  const ValueSource::Keys keys = source_->keys(handle_);
  if (keys.other || !keys.names.empty()) {
    fail(fmt::format("must be a plain list, counted from {}, but has the key ", source_->first_index()) +
         (keys.other ? *keys.other : quote(std::ranges::min(keys.names))));
  }
  check_no_holes(keys);
  return keys.items;
}

void Value::check_no_holes(const ValueSource::Keys& keys) const {
  for (size_t position = 1; keys.last_item != keys.items; ++position) {
    with_item(position, [](const Value& item) {
      if (!item) item.fail("is nil, which leaves a hole in the list; is a variable misspelt?");
    });
  }
}

std::string Value::name() const {
  std::string positions;
  const Value* outer = this;
  for (; outer->list_ != nullptr; outer = outer->list_)
    positions.insert(0, fmt::format("[{}]", outer->position_ - 1 + source_->first_index()));
  if (!outer->key_.empty()) return fmt::format("'{}{}'", outer->key_, positions);
  return positions.empty() ? "it" : "item " + positions;
}

std::string Value::shown() const {
  switch (type_) {
    case Type::kNumber: {
      const double value = source_->number(handle_);
      return std::isnan(value) ? "NaN" : fmt::format("{}", value);
    }
    case Type::kText: return "the string " + quote(text());
    case Type::kFlag: return flag() ? "true" : "false";
    case Type::kTable: return fmt::format("a list of {}", source_->length(handle_));
    case Type::kObject: return std::string(describe(*source_->object(handle_)));
    case Type::kFunction: return "a function";
    default: return "something else";
  }
}

void Value::fail_expecting(std::string_view expected) const {
  fail(*this ? fmt::format("must be {}, not {}", expected, shown())
             : fmt::format("is missing; it must be {}", expected));
}

void Value::fail(std::string_view fault) const {
  throw Error(fmt::format("{} {}", name(), fault));
}

Table::Table(const Value& table, std::span<const std::string> keys, size_t most_items) : table_(table) {
  if (table.type() != Value::Type::kTable) table.fail_expecting("a table");
  ValueSource& source = *table.source_;
  const ValueSource::Keys given = source.keys(table.handle_);
  if (given.other) throw Error(*given.other + " cannot be a key; items count from 1");
  // Keys may come in another order in each run, and the message should not change with it.
  std::optional<std::string_view> least_unknown;
  for (const std::string_view key : given.names) {
    if (std::ranges::find(keys, key) == keys.end())
      least_unknown = std::min(key, least_unknown.value_or(key));
  }
  if (least_unknown) throw Error("unknown key " + quote(*least_unknown) + help_with(*least_unknown, keys));
  if (given.last_item > most_items) {
    table.with_item(given.last_item, [&](const Value& item) {
      const std::string_view fault = most_items > 0 ? "is one too many, or needs a key" : "needs a key";
      item.fail(fmt::format("({}) {}; known are {}", item.shown(), fault, fmt::join(keys, ", ")));
    });
  }
  table.check_no_holes(given);
  item_count_ = given.items;
  named_count_ = given.names.size();
  held_.reserve(named_count_);
  for (const std::string_view key : given.names)
    held_.emplace_back(source, source.field(table.handle_, key), key);
  for (size_t position = 1; most_items != kAnyItems && position <= item_count_; ++position)
    held_.emplace_back(source, source.item(table.handle_, position), "");
}

Table::~Table() {
  // While an error unwinds, the source may hold its message above these.
  if (std::uncaught_exceptions() == exceptions_) table_.source_->release(static_cast<int>(held_.size()));
}

Value Table::operator[](std::string_view key) const {
  const auto found = std::ranges::find(held_, key, &Value::key_);
  return found != held_.end() ? *found : Value(key);
}

Value Table::item(size_t position, std::string_view name) const {
  Value item = position <= item_count_ ? held_[named_count_ + position - 1] : Value();
  item.key_ = name;
  return item;
}

}  // namespace raywright
