// What lies behind the public interface, and the crossing between the two.
#pragma once

#include "base/error.h"
#include "job/options.h"
#include "raywright/scene.h"
#include "scene/scene.h"

namespace rw {

/// The library's own names, many of which the public interface uses too.
namespace core = raywright;

struct Scene::Data {
  /// What all moments of a scene share.
  struct Source {
    std::filesystem::path file;
    core::WarningSink warn;
    std::shared_ptr<const core::Animation> animation;
  };

  std::shared_ptr<Source> source;
  /// With no animation of its own.
  core::Scene still;
};

/// Runs `work`, and turns its errors into the public kind.
template <typename Work>
auto with_public_errors(const Work& work) {
  try {
    return work();
  } catch (const core::Error& error) {
    throw Error(error.what());
  }
}

/// Sets options by the schema, where they are given. Errors name the field.
class OptionSetter {
 public:
  explicit OptionSetter(core::Request& request) : request_(request) {}

  template <typename T>
  void operator()(std::string_view option, std::string_view field, const T& value) const {
    if constexpr (requires { value.has_value(); }) {
      if (value) (*this)(option, field, *value);
    } else {
      set(option, field, literal_for(option, value));
    }
  }

 private:
  template <typename T>
  static core::Literal literal_for(std::string_view option, const T& value) {
    if constexpr (std::is_enum_v<T>) {
      // The public enumerations stand in the order of the option's words.
      const std::vector<std::string> words = core::words_of_option(option);
      const auto place = static_cast<size_t>(value);
      return place < words.size() ? core::Literal{words[place]} : core::Literal{static_cast<double>(value)};
    } else if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
      return {static_cast<double>(value)};
    } else if constexpr (requires { value.azimuth; }) {
      return core::Literal::numbers({value.azimuth, value.elevation});
    } else {
      return core::Literal{value};
    }
  }

  template <typename T>
  static core::Literal literal_for(std::string_view option, const std::vector<T>& values) {
    core::Literal::List items;
    for (const T& value : values) items.push_back(literal_for(option, value));
    return {std::move(items)};
  }

  void set(std::string_view option, std::string_view field, const core::Literal& value) const {
    with_public_errors([&] { core::set_option(request_, option, value, field); });
  }

  core::Request& request_;
};

/// Throws unless the value lies from `least` to `most`.
void check_range(std::string_view name, double value, double least, double most);

inline core::Vec3d to_core(Vector v) {
  return {v.x, v.y, v.z};
}

inline Vector to_public(core::Vec3d v) {
  return {v.x, v.y, v.z};
}

}  // namespace rw
