// The one way in which parameters are declared.
//
// A `declare` function names each parameter, and the field that takes it. A field's value beforehand is the
// default. Given a Schema that reads, the function checks the values and fills the fields in. Given one that
// describes, the same function lists the parameters, for help and for the reference.
#pragma once

#include <functional>
#include <utility>

#include "scene/builder/value.h"

namespace raywright {

struct Parameter {
  /// As in Key.
  std::string name, help;
  int position = 0;
  std::string placeholder{};
  /// The title of the parameters that it is shared along with; empty for one of a constructor's own.
  std::string_view section{};

  /// "number", "integer", "boolean", "string", or a name such as "Color". "A|B" is either, and "A[]" a list.
  /// Empty if it takes only its words.
  std::string_view type{};
  /// What it takes besides; or for a "File", the usual extensions.
  std::vector<std::string> words{};
  std::optional<NumberRange> range{};
  /// As a scene would write it. Empty if it has none, or if the help says.
  std::string fallback{};
  bool is_required = false;
};

class Schema {
 public:
  using Finder = std::function<Value(const Key&)>;
  using Words = std::vector<std::string>;

  /// One that describes.
  Schema() = default;
  /// One that reads.
  explicit Schema(Finder find) : find_(std::move(find)) {}

  const std::vector<Parameter>& parameters() const { return parameters_; }

  /// Makes the next parameter so.
  Schema& required();
  /// For all that follow.
  void begin_section(std::string_view title) { section_ = title; }
  /// Where the textures of the inputs that follow go.
  void keep_textures_in(TextureSlots& slots) { textures_ = &slots; }

  // A field may also be a std::optional, or another type that holds such a value.

  template <typename Field>
  void number(const Key& key, Field& field, const NumberRange& range = kAnyNumber) {
    bind(key, {"number", range}, field, [&](const Value& value) { return value.number(range); });
  }
  template <typename Field>
  void integer(const Key& key, Field& field, int64_t least, int64_t most) {
    const NumberRange range{static_cast<double>(least), static_cast<double>(most)};
    bind(key, {"integer", range}, field, [&](const Value& value) { return value.integer(least, most); });
  }
  void flag(const Key& key, bool& field) { bind(key, {"boolean"}, field, std::mem_fn(&Value::flag)); }
  template <typename Field>
  void text(const Key& key, Field& field) {
    bind(key, {"string"}, field, std::mem_fn(&Value::text));
  }
  template <typename Field>
  void file(const Key& key, Field& field, const Words& extensions = {}) {
    bind(key, {"File", {}, &extensions}, field, std::mem_fn(&Value::file));
  }
  template <typename Field>
  void vector(const Key& key, Field& field) {
    bind(key, {"Vector"}, field, std::mem_fn(&Value::vector));
  }
  template <typename Field>
  void direction(const Key& key, Field& field) {
    bind(key, {"Vector"}, field, std::mem_fn(&Value::direction));
  }
  template <typename Field>
  void color(const Key& key, Field& field, const NumberRange& range) {
    bind(key, {"Color", range}, field, [&](const Value& value) { return value.color(range); });
  }
  /// Three numbers, or one for all.
  void triple(const Key& key, Vec3d& field, const NumberRange& range);
  /// Two numbers, or one for both.
  void pair(const Key& key, float& first, float& second);
  void size(const Key& key, std::optional<Size>& field);

  /// A field that is an enumeration gets the word's place, and one that is text gets the word.
  template <typename Field>
  void choice(const Key& key, Field& field, const Words& words) {
    using Bare = typename Unwrapped<Field>::Type;
    const std::optional<Value> value = declare(key, {"", {}, &words}, [&] {
      if constexpr (std::is_enum_v<Field>) return '"' + words[static_cast<size_t>(field)] + '"';
      return std::string();
    });
    if (!value) return;
    if constexpr (std::is_enum_v<Bare>) {
      field = static_cast<Bare>(value->choice(words));
    } else {
      field = words[value->choice(words)];
    }
  }

  template <typename Kind>
  void object(const Key& key, Shared<Kind>& field) {
    const ObjectKind& kind = kind_of<Shared<Kind>>();
    bind(key, {kind.type}, field, [&](const Value& value) {
      if (value.as<Shared<Kind>>() == nullptr) value.fail_expecting(kind.noun);
      return *value.as<Shared<Kind>>();
    });
  }

  /// A constant or a texture.
  void input(const Key& key, Input<float>& field, const NumberRange& range);
  void input(const Key& key, Input<Color>& field, const NumberRange& range);
  /// Only a texture, which leaves the constant as it is.
  void texture(const Key& key, Input<float>& field);

  /// For anything else, which the caller checks. It is absent if this describes.
  Value value(const Key& key, std::string_view type, const Words& words = {}, std::string_view fallback = {});

 private:
  struct Kind {
    std::string_view type;
    std::optional<NumberRange> range{};
    const Words* words = nullptr;
  };

  template <typename Field>
  struct Unwrapped {
    using Type = Field;
  };
  template <typename Field>
  struct Unwrapped<std::optional<Field>> : Unwrapped<Field> {};

  /// The value, if there is one to check.
  template <typename Fallback>
  std::optional<Value> declare(const Key& key, const Kind& kind, const Fallback& fallback) {
    const bool is_required = std::exchange(is_required_, false);
    if (!find_) {
      describe(key, kind, is_required ? std::nullopt : std::optional(fallback()));
      return std::nullopt;
    }
    const Value value = find_(key);
    return value || is_required ? std::optional(value) : std::nullopt;
  }

  template <typename Field, typename Read>
  void bind(const Key& key, const Kind& kind, Field& field, const Read& read) {
    if (const std::optional<Value> value = declare(key, kind, [&] { return shown(field); }))
      field = static_cast<typename Unwrapped<Field>::Type>(read(*value));
  }

  template <typename Field>
  static std::string shown(const Field& field) {
    if constexpr (std::is_same_v<Field, bool>) {
      return field ? "true" : "false";
    } else if constexpr (std::is_arithmetic_v<Field>) {
      return shown_numbers({static_cast<double>(field)});
    } else if constexpr (std::is_same_v<Field, Color>) {
      return field == Color::all(field.x) ? shown(field.x) : shown(to_double(field));
    } else if constexpr (std::is_same_v<Field, Vec3d>) {
      return shown_numbers({field.x, field.y, field.z});
    } else {
      return {};
    }
  }
  static std::string shown_numbers(std::initializer_list<double> numbers);

  /// One with no fallback is required.
  void describe(const Key& key, const Kind& kind, const std::optional<std::string>& fallback);
  template <typename T, typename Read>
  void bind_input(const Key& key, const Kind& kind, Input<T>& field, const Read& read);

  Finder find_;
  std::vector<Parameter> parameters_;
  bool is_required_ = false;
  std::string_view section_;
  TextureSlots* textures_ = nullptr;
};

}  // namespace raywright
