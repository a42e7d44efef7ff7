// The syntax of a STEP file (ISO 10303-21). One pass finds its entities, and each is parsed only if asked
// for.
#pragma once

#include <atomic>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/words.h"

namespace raywright::step {

class Entity;
class ExchangeFile;

/// A `$` where an entity is needed, as exporters write for what they could not translate.
class MissingValue : public Error {
 public:
  using Error::Error;
};

/// One of an entity's attributes, or an item of a list. Asking for what it is not throws an Error.
class Value {
 public:
  /// Neither `$` nor `*`.
  bool is_given() const { return *at_ != '$' && *at_ != '*'; }
  bool is_reference() const { return *at_ == '#'; }
  bool is_list() const { return *at_ == '('; }

  /// Of the entity that it refers to, which need not exist.
  uint64_t id() const;
  Entity entity() const;
  /// Finite. It may have a type around it, as in LENGTH_MEASURE(2.).
  double number() const;
  size_t count(size_t most) const;
  /// Without its dots.
  std::string_view enumeration() const;
  bool flag() const { return !equals_ignoring_case(enumeration(), "F"); }
  /// In UTF-8, without blanks around it. Empty if it is not given.
  std::string text() const;

  /// Visits a list's items. One that is not given has none.
  template <typename Visit>
  void each(const Visit& visit) const {
    for (std::optional<Value> item = first_item(); item; item = item->next_item()) visit(*item);
  }
  /// Reads a list of numbers into `numbers`, as far as they reach, and returns how many it has.
  size_t read(std::span<double> numbers) const;

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  friend class Entity;

  Value(const ExchangeFile& file, const char* at);
  std::optional<Value> first_item() const;
  std::optional<Value> next_item() const;
  /// Past its end.
  const char* end() const;
  std::optional<Value> item_after(const char* end) const;
  const char* read_number(double& number) const;
  [[noreturn]] void fail_expecting(std::string_view expected) const;

  const ExchangeFile* file_;
  const char* at_;
};

/// Or one part of a complex entity, which lists the attributes of each of its types apart.
class Entity {
 public:
  uint64_t id() const { return id_; }
  /// Empty for a complex entity.
  std::string_view type() const { return type_; }
  bool is(std::string_view type) const {
    return equals_ignoring_case(type_, type) || (type_.empty() && part(type));
  }
  bool is_any_of(std::initializer_list<std::string_view> types) const {
    return std::ranges::any_of(types, [&](std::string_view type) { return is(type); });
  }

  size_t size() const;
  Value operator[](size_t index) const;
  /// The attributes that one of its types adds, which in a simple entity come after `inherited` others.
  Entity as(std::string_view type, size_t inherited) const;
  /// Its type, or those of its parts, for a message.
  std::string kind() const;

  /// "file:line: #id: cause".
  std::string describe(const std::string& cause) const;
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  friend class ExchangeFile;

  Entity(const ExchangeFile& file, uint64_t id, const char* at, size_t bytes);
  std::optional<Entity> part(std::string_view type) const;
  std::vector<Entity> parts() const;

  const ExchangeFile* file_;
  uint64_t id_;
  std::string_view type_;
  /// Its opening parenthesis.
  const char* attributes_;
  size_t skipped_ = 0;
  /// Of the whole entity.
  size_t bytes_;
};

/// Any thread may read it.
class ExchangeFile {
 public:
  static constexpr std::string_view kSignature = "ISO-10303-21";

  ExchangeFile(std::string text, std::string name);
  ExchangeFile(const ExchangeFile&) = delete;
  ExchangeFile& operator=(const ExchangeFile&) = delete;
  ~ExchangeFile() = default;

  const std::string& name() const { return name_; }
  size_t size() const { return text_.size(); }
  const char* end() const { return text_.data() + text_.size(); }
  std::optional<Entity> find(uint64_t id) const;
  /// Those that have any of these types, in the file's order.
  std::vector<Entity> all_of(std::initializer_list<std::string_view> types) const;

  /// "file:line: #id: cause", for the entity around a place in the text.
  std::string describe(const char* at, const std::string& cause) const;

 private:
  friend class Entity;

  struct Entry {
    uint64_t id;
    /// Of what follows its equals sign.
    const char* at;
  };

  Entity entity_at(size_t index) const;
  void join_lines();
  void list_entities();
  const char* end_of_statement(const char* at) const;
  void index_entities();
  size_t slot_of(uint64_t id) const;
  size_t line_of(const char* at) const;

  std::string text_, name_;
  /// Where each line break was.
  std::vector<size_t> breaks_;
  std::vector<Entry> entries_;
  /// A hash table of one more than the entries' indices.
  std::vector<uint32_t> slots_;
  /// How much of long entities has been read, which is limited as they may be referred to without end.
  mutable std::atomic<size_t> long_bytes_read_ = 0;
};

}  // namespace raywright::step
