#include "scene/builder/schema.h"

#include <fmt/format.h>

namespace raywright {

Schema& Schema::required() {
  is_required_ = true;
  return *this;
}

void Schema::triple(const Key& key, Vec3d& field, const NumberRange& range) {
  bind(key, {"number|Vector", range}, field, [&](const Value& value) { return value.triple(range); });
}

void Schema::pair(const Key& key, float& first, float& second) {
  const std::optional<Value> value = declare(key, {"number|number[]"}, [&] { return shown(first); });
  if (!value) return;
  std::array<double, 2> both{};
  value->type() == Value::Type::kTable ? value->read(both) : both.fill(value->number());
  first = static_cast<float>(both[0]);
  second = static_cast<float>(both[1]);
}

void Schema::size(const Key& key, std::optional<Size>& field) {
  bind(key, {"Size"}, field, [](const Value& value) {
    if (value.type() != Value::Type::kTable || value.size() != 2) value.fail_expecting("{width, height}");
    std::array<double, 2> given{};
    value.read(given);
    if (std::ranges::any_of(given, [](double side) { return side < 1 || side != std::floor(side); }))
      value.fail(
          fmt::format("must be a width and a height in whole pixels, not {} by {}", given[0], given[1]));
    // What renders it has a limit of its own.
    const auto side = [&](int i) { return static_cast<int>(std::min<double>(given[i], INT32_MAX)); };
    return Size{side(0), side(1)};
  });
}

template <typename T, typename Read>
void Schema::bind_input(const Key& key, const Kind& kind, Input<T>& field, const Read& read) {
  const std::optional<Value> value = declare(key, kind, [&] { return shown(field.value); });
  if (!value) return;
  const TexturePtr* texture = value->as<TexturePtr>();
  if (texture == nullptr) {
    field = read(*value);
    return;
  }
  // Any other texture is cut off there as it is read. This catches colours that are typed from 0 to 255.
  if (const auto* squares = std::get_if<CheckerTexture>(&(*texture)->node);
      squares != nullptr &&
      max_component(max(squares->first.value, squares->second.value)) > kind.range->most)
    value->fail("must be a checker of colours from 0 to 1, and this one has more");
  if constexpr (std::is_same_v<T, Color>) {
    field = Color::all(1);
  } else {
    field = 1;
  }
  textures_->attach(field, *texture);
}

void Schema::input(const Key& key, Input<float>& field, const NumberRange& range) {
  bind_input(key, {"number|Texture", range}, field,
             [&](const Value& value) { return static_cast<float>(value.number(range)); });
}

void Schema::input(const Key& key, Input<Color>& field, const NumberRange& range) {
  bind_input(key, {"Color|Texture", range}, field, [&](const Value& value) { return value.color(range); });
}

void Schema::texture(const Key& key, Input<float>& field) {
  TexturePtr texture;
  object(key, texture);
  if (texture) textures_->attach(field, texture);
}

Value Schema::value(const Key& key, std::string_view type, const Words& words, std::string_view fallback) {
  return declare(key, {type, {}, &words}, [&] { return std::string(fallback); }).value_or(Value(key.name));
}

std::string Schema::shown_numbers(std::initializer_list<double> numbers) {
  return numbers.size() == 1 ? fmt::format("{:g}", *numbers.begin())
                             : fmt::format("{{{:g}}}", fmt::join(numbers, ","));
}

void Schema::describe(const Key& key, const Kind& kind, const std::optional<std::string>& fallback) {
  parameters_.push_back({.name = std::string(key.name),
                         .help = std::string(key.help),
                         .position = key.position,
                         .placeholder = std::string(key.placeholder),
                         .section = section_,
                         .type = kind.type,
                         .words = kind.words != nullptr ? *kind.words : Words{},
                         .range = kind.range,
                         .fallback = fallback.value_or(""),
                         .is_required = !fallback});
}

}  // namespace raywright
