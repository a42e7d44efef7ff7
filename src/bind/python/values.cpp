#include "bind/python/values.h"

#include <fmt/format.h>

#include "base/spelling.h"
#include "base/words.h"
#include "bind/python/objects.h"

namespace raywright::python {

Value PythonValues::add(nb::handle value, std::string_view name) {
  return {*this, push(take(value, 0)), name};
}

PythonValues::Datum PythonValues::take(nb::handle value, int depth) {
  constexpr int kMostDepth = 80;
  if (depth > kMostDepth) throw Error("lists nest too deeply; does one hold itself?");
  ++size_;
  if (value.is_none()) return {};
  if (PyBool_Check(value.ptr())) return value.is(Py_True);
  if (PyFloat_Check(value.ptr()) || PyLong_Check(value.ptr())) {
    // An integer may be too large for a double, and every range refuses that.
    double number = 0;
    return nb::try_cast(value, number) ? number : kInfinityOf<double>;
  }
  if (nb::isinstance<nb::str>(value)) return &texts_.emplace_back(to_core(nb::borrow<nb::str>(value)));
  if (nb::isinstance<nb::list>(value) || nb::isinstance<nb::tuple>(value)) return take_list(value, depth);
  const nb::object simple = nb::isinstance<Held>(value) && nb::cast<const Held&>(value).file.empty()
                                ? nb::borrow(value)
                                : simplify_(value);
  if (nb::isinstance<Held>(simple)) return &objects_.emplace_back(nb::cast<const Held&>(simple).object);
  if (Array array; nb::ndarray_check(simple) && nb::try_cast(simple, array, false) && array.ndim() > 0) {
    size_ += array.size();
    const Array& kept = arrays_.emplace_back(std::move(array));
    return Slice{&kept, kept.data(), 0};
  }
  if (!simple.is(value)) return take(simple, depth + 1);
  if (PyCallable_Check(value.ptr()) == 0) return Other{};
  functions_.push_back(simple);
  return Function{static_cast<int>(functions_.size() - 1)};
}

PythonValues::Datum PythonValues::take_list(nb::handle value, int depth) {
  // A copy, as other threads may change a list meanwhile.
  const nb::tuple items(value);
  List& list = lists_.emplace_back();
  list.items.reserve(items.size());
  for (const nb::handle item : items) {
    if (list.items.size() + 1 < items.size() || !nb::isinstance<nb::dict>(item)) {
      list.items.push_back(take(item, depth + 1));
      continue;
    }
    for (const nb::handle entry : nb::borrow<nb::dict>(item).items()) {
      if (!entry[1].is_none())
        list.named.emplace_back(to_core(nb::str(nb::object(entry[0]))), take(entry[1], depth + 1));
    }
  }
  return &list;
}

ValueSource::Handle PythonValues::push(const Datum& datum) {
  stack_.push_back(datum);
  return std::ssize(stack_) - 1;
}

ValueSource::Type PythonValues::type(Handle value) {
  using enum Type;
  static constexpr std::array kTypes{kAbsent, kFlag,   kNumber,   kText, kTable,
                                     kTable,  kObject, kFunction, kOther};
  return kTypes[stack_[value].index()];
}

double PythonValues::number(Handle value) {
  const bool* flag = std::get_if<bool>(&stack_[value]);
  return flag != nullptr ? static_cast<double>(*flag) : std::get<double>(stack_[value]);
}

std::string_view PythonValues::text(Handle value) {
  return *std::get<const std::string*>(stack_[value]);
}

ValueSource::Keys PythonValues::keys(Handle table) {
  Keys keys{.items = length(table), .last_item = length(table)};
  if (const auto* list = std::get_if<const List*>(&stack_[table])) {
    for (const auto& [name, value] : (*list)->named) keys.names.emplace_back(name);
  }
  return keys;
}

size_t PythonValues::length(Handle table) {
  const auto* slice = std::get_if<Slice>(&stack_[table]);
  return slice != nullptr ? slice->array->shape(slice->axis)
                          : std::get<const List*>(stack_[table])->items.size();
}

const Object* PythonValues::object(Handle value) {
  return std::get<const Object*>(stack_[value]);
}

int PythonValues::keep(Handle function) {
  return std::get<Function>(stack_[function]).number;
}

ValueSource::Handle PythonValues::item(Handle table, size_t position) {
  if (position > length(table)) return push({});
  const auto* slice = std::get_if<Slice>(&stack_[table]);
  if (slice == nullptr) return push(std::get<const List*>(stack_[table])->items[position - 1]);
  const auto [array, start, axis] = *slice;
  const double* inner = start + static_cast<int64_t>(position - 1) * array->stride(axis);
  return push(axis + 1 < array->ndim() ? Datum(Slice{array, inner, axis + 1}) : Datum(*inner));
}

ValueSource::Handle PythonValues::field(Handle table, std::string_view name) {
  const auto& named = std::get<const List*>(stack_[table])->named;
  return push(std::ranges::find(named, name, [](const auto& entry) -> std::string_view {
                return entry.first;
              })->second);
}

void PythonValues::release(int count) {
  stack_.erase(stack_.end() - count, stack_.end());
}

std::string keyword_for(std::string_view name) {
  if (name == "from") return "from_";
  if (name == "pass") return "passes";
  std::string keyword(name);
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

void refuse_keyword(std::string_view function, const std::string& keyword,
                    std::span<const std::string> known) {
  const std::string message = fmt::format("{}() got an unexpected keyword argument {}{}", function,
                                          quote(keyword), suggest(keyword.substr(0, 100), known));
  PyErr_SetObject(PyExc_TypeError, to_python(message).ptr());
  nb::raise_python_error();
}

}  // namespace raywright::python
