// Checked reading of a glTF file's JSON. Errors give the place, as in "meshes[2].primitives[0].mode".
#pragma once

#include <array>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace raywright::gltf {

/// Nothing unless a step of a pointer is all digits.
std::optional<size_t> index_of_step(std::string_view step);

/// A value, or the absence of one. Asking an absent value for anything that has no fallback is an error, but
/// its members and items are simply absent too.
class Json {
 public:
  /// Owns what every Json made from it points to.
  using Tree = std::shared_ptr<nlohmann::json>;

  static Tree parse(std::string_view text, const std::string& file);
  /// The keys and indices of a JSON pointer (RFC 6901).
  static std::vector<std::string> steps_of(std::string_view pointer);
  /// Makes those steps lead to one number or to a list of them. Returns false, and does nothing, unless what
  /// holds that place exists and has nothing there but numbers.
  static bool write(const Tree& tree, std::span<const std::string> steps, std::span<const double> numbers);

  explicit Json(const Tree& tree) : root_(tree.get()), value_(tree.get()) {}

  explicit operator bool() const { return absent_.empty(); }
  Json operator[](std::string_view key) const;
  Json extension(std::string_view name) const { return (*this)["extensions"][name]; }

  size_t size() const;
  Json item(size_t index) const;
  std::vector<Json> items() const;

  /// This number, which must be the index of one of the items of the file's list of that name.
  size_t index_in(std::string_view list) const { return index_in(Json(root_, root_)[list]); }
  size_t index_in(const Json& list) const;
  /// That item.
  Json follow(std::string_view list) const { return Json(root_, root_)[list].item(index_in(list)); }

  /// From 0 to 2^48, so that sums, and products with a stride, cannot overflow.
  size_t whole(std::optional<size_t> fallback = {}) const;
  double number(std::optional<double> fallback = {}) const;
  bool flag(bool fallback = false) const;
  std::string_view text(std::optional<std::string_view> fallback = {}) const;

  template <size_t kCount>
  std::array<double, kCount> numbers(std::array<double, kCount> fallback) const {
    if (*this) read_numbers(fallback);
    return fallback;
  }

  std::string place() const;
  /// Throws the place, followed by `fault`.
  [[noreturn]] void fail(std::string_view fault) const;

 private:
  Json(const nlohmann::json* root, const nlohmann::json* value, std::string absent = {})
      : root_(root), value_(value), absent_(std::move(absent)) {}

  void expect(bool holds, std::string_view kind) const;
  void read_numbers(std::span<double> numbers) const;

  const nlohmann::json* root_;
  /// If it is absent: the nearest value that is not, and the way on from there.
  const nlohmann::json* value_;
  std::string absent_;
};

}  // namespace raywright::gltf
