#include "scene/builder/literal.h"

#include <bit>

namespace raywright {
namespace {

/// A handle is a Literal's address.
class LiteralSource final : public ValueSource {
 public:
  Type type(Handle value) override {
    constexpr std::array kTypes{Type::kFlag, Type::kNumber, Type::kText, Type::kTable};
    return value == 0 ? Type::kAbsent : kTypes[at(value).data.index()];
  }
  double number(Handle value) override {
    const bool* flag = std::get_if<bool>(&at(value).data);
    return flag != nullptr ? static_cast<double>(*flag) : std::get<double>(at(value).data);
  }
  std::string_view text(Handle value) override { return std::get<std::string>(at(value).data); }
  Keys keys(Handle table) override { return {.items = length(table), .last_item = length(table)}; }
  size_t length(Handle table) override { return std::get<Literal::List>(at(table).data).size(); }
  Handle item(Handle table, size_t position) override {
    return position <= length(table)
               ? std::bit_cast<Handle>(&std::get<Literal::List>(at(table).data)[position - 1])
               : 0;
  }

 private:
  static const Literal& at(Handle value) { return *std::bit_cast<const Literal*>(value); }
};

}  // namespace

Literal Literal::numbers(std::initializer_list<double> values) {
  List list;
  for (const double value : values) list.emplace_back().data = value;
  return {std::move(list)};
}

Value Literal::value(std::string_view name) const {
  static LiteralSource source;
  return {source, std::bit_cast<ValueSource::Handle>(this), name};
}

}  // namespace raywright
