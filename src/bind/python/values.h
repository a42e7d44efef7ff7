// Python's values, as the builder reads them.
#pragma once

#include <nanobind/ndarray.h>

#include <deque>

#include "bind/python/text.h"
#include "scene/builder/value.h"

namespace raywright::python {

/// It takes all that it needs while it has the GIL, so that reading needs none. Arrays are read in place. A
/// handle is a place on a stack, as in Lua.
class PythonValues final : public ValueSource {
 public:
  /// `simplify` turns any other value into a number, a string, a list, an array of doubles or an Object; or
  /// gives it back.
  explicit PythonValues(nb::callable simplify) : simplify_(std::move(simplify)) {}

  /// Good while this and `name` last. A list that ends with a dict has that one's named values too.
  Value add(nb::handle value, std::string_view name);
  /// Of those that `keep` gave a number.
  const nb::object& function(int number) const { return functions_[number]; }
  /// How many values it holds, those in arrays too.
  size_t size() const { return size_; }

  Type type(Handle value) override;
  double number(Handle value) override;
  std::string_view text(Handle value) override;
  Keys keys(Handle table) override;
  size_t length(Handle table) override;
  const Object* object(Handle value) override;
  int keep(Handle function) override;
  Handle item(Handle table, size_t position) override;
  Handle field(Handle table, std::string_view name) override;
  void release(int count) override;
  size_t first_index() const override { return 0; }

 private:
  using Array = nb::ndarray<const double, nb::device::cpu>;
  struct List;
  /// What is left of an array once the indices before `axis` are fixed.
  struct Slice {
    const Array* array;
    const double* start;
    size_t axis;
  };
  struct Function {
    int number;
  };
  struct Other {};
  using Datum = std::variant<std::monostate, bool, double, const std::string*, const List*, Slice,
                             const Object*, Function, Other>;
  struct List {
    std::vector<Datum> items;
    std::vector<std::pair<std::string, Datum>> named;
  };

  Datum take(nb::handle value, int depth);
  Datum take_list(nb::handle value, int depth);
  Handle push(const Datum& datum);

  nb::callable simplify_;
  std::deque<std::string> texts_;
  std::deque<List> lists_;
  std::deque<Array> arrays_;
  std::deque<Object> objects_;
  std::vector<nb::object> functions_;
  std::vector<Datum> stack_;
  size_t size_ = 0;
};

/// Python's spelling of a parameter's name.
std::string keyword_for(std::string_view name);

/// Raises TypeError, with the nearest of those that are `known`.
[[noreturn]] void refuse_keyword(std::string_view function, const std::string& keyword,
                                 std::span<const std::string> known);

}  // namespace raywright::python
