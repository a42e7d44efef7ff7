#include "io/step/exchange_file.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include "base/error.h"
#include "io/step/strings.h"
#include "io/text.h"

namespace raywright::step {
namespace {

// The text ends in a zero, at which all of these stop.

bool is_keyword_letter(char c) {
  return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '!';
}

const char* past_comment(const char* at) {
  const char* end = std::strstr(at + 2, "*/");
  return end != nullptr ? end + 2 : at + std::strlen(at);
}

const char* past_blanks(const char* at) {
  for (;; at = past_comment(at)) {
    while (*at > 0 && *at <= ' ') ++at;
    if (at[0] != '/' || at[1] != '*') return at;
  }
}

/// An apostrophe in a string should be doubled, but exporters forget. One that ends a string ends a value
/// too.
const char* past_string(const char* at) {
  for (const char* end = std::strchr(at + 1, '\''); end != nullptr;
       end = std::strchr(end + (end[1] == '\'' ? 2 : 1), '\'')) {
    if (const char next = *past_blanks(end + 1); next == ',' || next == ')') return end + 1;
  }
  return at + std::strlen(at);
}

const char* past_keyword(const char* at) {
  while (is_keyword_letter(*at)) ++at;
  return at;
}

/// Null unless there are digits after the #.
const char* read_id(const char* at, uint64_t& id) {
  const auto [end, fault] = std::from_chars(at + 1, past_keyword(at + 1), id);
  return fault == std::errc() ? end : nullptr;
}

bool starts_with(const char* at, std::string_view keyword) {
  return equals_ignoring_case({at, strnlen(at, keyword.size())}, keyword);
}

}  // namespace

Value::Value(const ExchangeFile& file, const char* at) : file_(&file), at_(past_blanks(at)) {}

void Value::fail(const std::string& cause) const {
  throw Error(file_->describe(at_, cause));
}

void Value::fail_expecting(std::string_view expected) const {
  fail(fmt::format("expected {}, not {}", expected,
                   quote({at_, std::max<size_t>(std::strcspn(at_, ",);"), 1)})));
}

uint64_t Value::id() const {
  uint64_t id = 0;
  if (!is_reference() || read_id(at_, id) == nullptr) fail_expecting("a reference to an entity");
  return id;
}

Entity Value::entity() const {
  if (!is_given()) throw MissingValue(file_->describe(at_, "an entity that it needs is not given"));
  const std::optional<Entity> found = file_->find(id());
  if (!found) fail(fmt::format("it refers to #{}, which is not in the file", id()));
  return *found;
}

const char* Value::read_number(double& number) const {
  const char* start = at_ + (*at_ == '+' ? 1 : 0);
  const char* end = fast_float::from_chars(start, file_->end(), number).ptr;
  if (end == start || !std::isfinite(number)) fail_expecting("a number");
  return end;
}

double Value::number() const {
  const char* inner = past_blanks(past_keyword(at_));
  double number = 0;
  (*inner == '(' && inner != at_ ? Value(*file_, inner + 1) : *this).read_number(number);
  return number;
}

size_t Value::count(size_t most) const {
  const double value = number();
  if (value < 0 || value > static_cast<double>(most) || value != std::floor(value))
    fail_expecting(fmt::format("a whole number up to {}", most));
  return static_cast<size_t>(value);
}

size_t Value::read(std::span<double> numbers) const {
  size_t count = 0;
  for (std::optional<Value> item = first_item(); item; ++count) {
    double number = 0;
    item = item->item_after(item->read_number(number));
    if (count < numbers.size()) numbers[count] = number;
  }
  return count;
}

std::string_view Value::enumeration() const {
  if (*at_ != '.') fail_expecting("a word between dots");
  return {at_ + 1, past_keyword(at_ + 1)};
}

std::string Value::text() const {
  if (!is_given()) return "";
  // It may have a type around it, as in IDENTIFIER('a').
  const char* inner = past_blanks(past_keyword(at_));
  const char* start = *inner == '(' && inner != at_ ? past_blanks(inner + 1) : at_;
  if (*start != '\'') fail_expecting("a string");
  return decode_string({start + 1, std::max(past_string(start) - 1, start + 1)});
}

const char* Value::end() const {
  const char* at = at_;
  for (size_t depth = 0;;) {
    at += std::strcspn(at, depth == 0 ? "()'/;," : "()'/;");
    if (*at == '\'') {
      at = past_string(at);
    } else if (*at == '/') {
      at = at[1] == '*' ? past_comment(at) : at + 1;
    } else if (*at == '(') {
      ++depth;
      ++at;
    } else if (*at != ')' || depth == 0) {
      if (depth > 0) fail("a parenthesis is not closed");
      return at;
    } else if (++at; --depth == 0) {
      return at;
    }
  }
}

std::optional<Value> Value::first_item() const {
  if (!is_given()) return std::nullopt;
  if (!is_list()) fail_expecting("a list");
  const Value item(*file_, at_ + 1);
  return *item.at_ == ')' ? std::nullopt : std::optional(item);
}

std::optional<Value> Value::next_item() const {
  return item_after(end());
}

std::optional<Value> Value::item_after(const char* end) const {
  const Value mark(*file_, end);
  if (*mark.at_ == ')') return std::nullopt;
  if (*mark.at_ != ',') mark.fail_expecting("a comma or a closing parenthesis");
  return Value(*file_, mark.at_ + 1);
}

Entity::Entity(const ExchangeFile& file, uint64_t id, const char* at, size_t bytes)
    : file_(&file),
      id_(id),
      type_(at, past_keyword(at)),
      attributes_(past_blanks(at + type_.size())),
      bytes_(bytes) {
  if (*attributes_ != '(') Value(file, attributes_).fail_expecting("an opening parenthesis");
}

size_t Entity::size() const {
  size_t count = 0;
  if (!type_.empty()) Value(*file_, attributes_).each([&](const Value&) { ++count; });
  return count - std::min(count, skipped_);
}

Value Entity::operator[](size_t index) const {
  constexpr size_t kLong = 512, kSpareBytes = 1 << 30, kMostReadings = 64;
  if (bytes_ > kLong &&
      file_->long_bytes_read_.fetch_add(bytes_) > kSpareBytes + kMostReadings * file_->size())
    fail("the file uses the same entities absurdly often");
  if (type_.empty()) fail(fmt::format("{} was not expected here", kind()));
  std::optional<Value> value = Value(*file_, attributes_).first_item();
  for (size_t i = 0; i < skipped_ + index && value; ++i) value = value->next_item();
  if (!value) fail(fmt::format("this {} has too few attributes, or is not what was expected here", kind()));
  return *value;
}

std::vector<Entity> Entity::parts() const {
  std::vector<Entity> parts;
  for (const char* at = past_blanks(attributes_ + 1); is_keyword_letter(*at);)
    at = past_blanks(Value(*file_, parts.emplace_back(Entity(*file_, id_, at, bytes_)).attributes_).end());
  return parts;
}

std::optional<Entity> Entity::part(std::string_view type) const {
  for (const char* at = past_blanks(attributes_ + 1); is_keyword_letter(*at);) {
    const Entity own(*file_, id_, at, bytes_);
    if (equals_ignoring_case(own.type_, type)) return own;
    at = past_blanks(Value(*file_, own.attributes_).end());
  }
  return std::nullopt;
}

Entity Entity::as(std::string_view type, size_t inherited) const {
  if (type_.empty()) {
    const std::optional<Entity> own = part(type);
    if (!own) fail(fmt::format("expected a {}, not {}", type, kind()));
    return *own;
  }
  Entity own = *this;
  own.skipped_ = inherited;
  return own;
}

std::string Entity::kind() const {
  constexpr size_t kLongest = 200;
  std::string names(type_);
  if (type_.empty()) {
    for (const Entity& own : parts()) names.append(names.empty() ? "" : " ").append(own.type_);
  }
  return names.substr(0, kLongest);
}

std::string Entity::describe(const std::string& cause) const {
  return file_->describe(attributes_, cause);
}

void Entity::fail(const std::string& cause) const {
  throw Error(describe(cause));
}

ExchangeFile::ExchangeFile(std::string text, std::string name)
    : text_(std::move(text)), name_(std::move(name)) {
  convert_to_utf8(text_, name_);
  join_lines();
  list_entities();
  index_entities();
}

/// Line breaks mean nothing, and some exporters put them inside words and numbers.
void ExchangeFile::join_lines() {
  char* out = text_.data();
  for (const char* in = out; in != end();) {
    const size_t count = std::strcspn(in, "\r\n");
    out = static_cast<char*>(std::memmove(out, in, count)) + count;
    in += count;
    if (in == end()) break;
    // A zero would end the text.
    if (*in == '\0') {
      *out++ = ' ';
    } else if (in[0] == '\n' || in[1] != '\n') {
      breaks_.push_back(static_cast<size_t>(out - text_.data()));
    }
    ++in;
  }
  text_.resize(static_cast<size_t>(out - text_.data()));
}

/// Past its semicolon.
const char* ExchangeFile::end_of_statement(const char* at) const {
  for (;;) {
    at += std::strcspn(at, ";'/");
    if (*at == ';') return at + 1;
    if (*at == '\0')
      throw Error(name_, line_of(at), "the file is truncated: it ends before END-ISO-10303-21");
    at = *at == '\'' ? past_string(at) : at[1] == '*' ? past_comment(at) : at + 1;
  }
}

void ExchangeFile::list_entities() {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const char* at =
      past_blanks(text_.c_str() + (text_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  if (!starts_with(at, kSignature)) {
    throw Error(name_, text_.starts_with("<?xml")
                           ? "this is STEP in XML, which is not read; export it as .step or .stp"
                           : "this is not a STEP file: it does not begin with ISO-10303-21");
  }
  constexpr size_t kTypicalBytes = 48;
  entries_.reserve(text_.size() / kTypicalBytes);
  // Some files stop after their last section.
  for (bool is_in_section = true; !starts_with(at, "END-ISO") && (is_in_section || *at != '\0');) {
    const char* next = past_blanks(end_of_statement(at));
    is_in_section = *at == '#' || entries_.empty() || !starts_with(at, "ENDSEC");
    if (*at == '#') {
      uint64_t id = 0;
      const char* sign = read_id(at, id);
      if (sign != nullptr) sign = past_blanks(sign);
      if (sign == nullptr || *sign != '=')
        throw Error(name_, line_of(at), "expected an entity's number and '=', not " + quote({at, next}));
      entries_.push_back({id, past_blanks(sign + 1)});
    }
    at = next;
  }
}

size_t ExchangeFile::slot_of(uint64_t id) const {
  // Ids mostly count up, and then neighbours stay together.
  const int bits = std::countr_zero(slots_.size());
  size_t slot = id + ((id >> bits) * 0x9e3779b97f4a7c15U >> 32);
  for (size_t step = 1;; slot += step++) {
    slot &= slots_.size() - 1;
    if (slots_[slot] == 0 || entries_[slots_[slot] - 1].id == id) return slot;
  }
}

void ExchangeFile::index_entities() {
  constexpr size_t kMostEntities = 1'000'000'000;
  if (entries_.size() > kMostEntities)
    throw Error(name_, "there are more entities than the limit of 1,000,000,000");
  slots_.resize(std::bit_ceil(2 * entries_.size() + 2));
  for (uint32_t i = 0; i < entries_.size(); ++i) {
    uint32_t& slot = slots_[slot_of(entries_[i].id)];
    if (slot != 0)
      throw Error(describe(entries_[i].at,
                           fmt::format("line {} has the same number", line_of(entries_[slot - 1].at))));
    slot = i + 1;
  }
}

Entity ExchangeFile::entity_at(size_t index) const {
  const auto [id, at] = entries_[index];
  return {*this, id, at,
          static_cast<size_t>((index + 1 < entries_.size() ? entries_[index + 1].at : end()) - at)};
}

std::optional<Entity> ExchangeFile::find(uint64_t id) const {
  const uint32_t slot = slots_[slot_of(id)];
  return slot != 0 ? std::optional(entity_at(slot - 1)) : std::nullopt;
}

std::vector<Entity> ExchangeFile::all_of(std::initializer_list<std::string_view> types) const {
  // Most entities are passed over by their first two letters.
  const auto mark = [](const char* at) {
    return uint64_t{1} << ((to_lower(at[0]) * 7 + to_lower(at[1])) & 63);
  };
  uint64_t marks = 0;
  for (const std::string_view type : types) marks |= mark(type.data());
  std::vector<Entity> found;
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (const char* at = entries_[i].at; *at != '(' && (marks & mark(at)) == 0) continue;
    if (const Entity entity = entity_at(i); entity.is_any_of(types)) found.push_back(entity);
  }
  return found;
}

size_t ExchangeFile::line_of(const char* at) const {
  return 1 + static_cast<size_t>(std::ranges::upper_bound(breaks_, static_cast<size_t>(at - text_.data())) -
                                 breaks_.begin());
}

std::string ExchangeFile::describe(const char* at, const std::string& cause) const {
  const Entry& entry = *std::prev(std::ranges::upper_bound(entries_, at, {}, &Entry::at));
  return fmt::format("{}:{}: #{}: {}", name_, line_of(at), entry.id, cause);
}

}  // namespace raywright::step
