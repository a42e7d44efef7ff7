// How a front end shows its values to the builder. Nothing is copied, so a list may be very long.
#pragma once

#include <filesystem>

#include "scene/builder/object.h"

namespace raywright {

class ValueSource {
 public:
  enum class Type : uint8_t { kAbsent, kFlag, kNumber, kText, kTable, kObject, kFunction, kOther };
  /// The source's own name for a value.
  using Handle = intptr_t;

  /// Of a table, which may have both named values and items that are numbered from 1.
  struct Keys {
    std::vector<std::string_view> names{};
    size_t items = 0, last_item = 0;
    /// One that is neither, as a message would show it.
    std::optional<std::string> other{};
  };

  ValueSource() = default;
  ValueSource(const ValueSource&) = delete;
  ValueSource& operator=(const ValueSource&) = delete;
  virtual ~ValueSource() = default;

  virtual Type type(Handle value) = 0;
  /// Each of these is asked only of a value of its type. A flag's number is 0 or 1.
  virtual double number(Handle value) = 0;
  virtual std::string_view text(Handle value) = 0;
  virtual Keys keys(Handle table) = 0;
  virtual size_t length(Handle table) = 0;
  virtual const Object* object(Handle /*value*/) { return nullptr; }
  /// Keeps a function for later calls, and gives a number to know it by.
  virtual int keep(Handle /*function*/) { return 0; }

  /// What these two give is good until it is released, the latest first.
  virtual Handle item(Handle table, size_t position) = 0;
  virtual Handle field(Handle /*table*/, std::string_view /*name*/) { return 0; }
  virtual void release(int /*count*/) {}

  /// What its users call the first item of a list.
  virtual size_t first_index() const { return 1; }

  /// The file that a name stands for. Throws if that may not be read.
  virtual std::filesystem::path find_file(const std::string& name) { return name; }
};

}  // namespace raywright
