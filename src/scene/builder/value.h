// Checking what a front end passes. Each error names the key, what it must be, and what it is.
#pragma once

#include <span>

#include "scene/builder/value_source.h"

namespace raywright {

/// One that was given, or was not. Reading the latter is an error.
class Value {
 public:
  using Type = ValueSource::Type;

  explicit Value(std::string_view key = {}) : key_(key) {}
  Value(ValueSource& source, ValueSource::Handle handle, std::string_view key)
      : source_(&source), handle_(handle), type_(source.type(handle)), key_(key) {}

  explicit operator bool() const { return type_ != Type::kAbsent; }
  Type type() const { return type_; }

  double number(const NumberRange& range = kAnyNumber) const;
  int64_t integer(int64_t least, int64_t most) const;
  /// Given as the source counts, and returned from 0.
  uint32_t index_into(size_t count) const;
  bool flag() const;
  std::string_view text() const;
  /// Where the value stands among `words`, in either case.
  size_t choice(std::span<const std::string> words) const;
  bool is_word(std::string_view word) const;
  /// As ValueSource::find_file gives it.
  std::filesystem::path file() const;

  /// A list of exactly as many numbers as `numbers` has room for.
  void read(std::span<double> numbers, const NumberRange& range = kAnyNumber) const;
  Vec3d vector() const;
  /// A vector with some length.
  Vec3d direction() const;
  /// Three numbers, or one that stands for them all.
  Vec3d triple(const NumberRange& range) const;
  /// A triple, or "#rrggbb".
  Color color(const NumberRange& range) const;

  /// Null unless it is that kind of Object.
  template <typename Kind>
  const Kind* as() const {
    return type_ == Type::kObject ? std::get_if<Kind>(source_->object(handle_)) : nullptr;
  }
  int keep() const { return source_->keep(handle_); }

  /// The length of a list, which must have no holes and no named keys.
  size_t size() const;

  /// Calls `visit` with one of a table's items.
  template <typename Visit>
  void with_item(size_t position, const Visit& visit) const {
    Value item(*source_, source_->item(handle_, position), "");
    item.list_ = this;
    item.position_ = position;
    visit(item);
    source_->release(1);
  }

  template <typename Visit>
  void each(const Visit& visit) const {
    const size_t count = size();
    for (size_t position = 1; position <= count; ++position) with_item(position, visit);
  }

  /// "'radius' must be EXPECTED, not -1"
  [[noreturn]] void fail_expecting(std::string_view expected) const;
  /// "'radius' FAULT"
  [[noreturn]] void fail(std::string_view fault) const;
  std::string shown() const;

 private:
  friend class Table;

  void check_no_holes(const ValueSource::Keys& keys) const;
  std::string name() const;

  ValueSource* source_ = nullptr;
  ValueSource::Handle handle_ = 0;
  Type type_ = Type::kAbsent;
  std::string_view key_;
  /// For an item of a list.
  const Value* list_ = nullptr;
  size_t position_ = 0;
};

/// A table with known keys and perhaps some items. What it gives is good while it lives.
class Table {
 public:
  static constexpr size_t kAnyItems = SIZE_MAX;

  /// Refuses other keys, holes, and more items than `most_items`.
  Table(const Value& table, std::span<const std::string> keys, size_t most_items);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table();

  Value operator[](std::string_view key) const;
  /// One of a few items with a meaning each, which messages call `name`.
  Value item(size_t position, std::string_view name) const;

  size_t item_count() const { return item_count_; }
  template <typename Visit>
  void each_item(const Visit& visit) const {
    for (size_t position = 1; position <= item_count_; ++position) table_.with_item(position, visit);
  }

 private:
  Value table_;
  int exceptions_ = std::uncaught_exceptions();
  size_t item_count_ = 0;
  /// The named values, and then the items if they are few.
  std::vector<Value> held_;
  size_t named_count_ = 0;
};

}  // namespace raywright
