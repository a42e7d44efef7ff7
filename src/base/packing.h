// Plain values as bytes, for checkpoints and for messages between processes.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace raywright {

static_assert(std::endian::native == std::endian::little, "values are stored as they lie in memory");

template <typename T>
concept Packable = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

class Packer {
 public:
  template <Packable T>
  Packer& put(const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
    return *this;
  }

  /// A count, and then the items.
  template <std::ranges::contiguous_range List>
    requires Packable<std::ranges::range_value_t<List>>
  Packer& put_list(const List& list) {
    put(uint64_t{std::size(list)});
    bytes.append(reinterpret_cast<const char*>(std::data(list)), std::size(list) * sizeof(*std::data(list)));
    return *this;
  }

  std::string bytes;
};

/// Throws if the bytes run out.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  template <Packable T>
  T get() {
    T value;
    std::memcpy(&value, take(1, sizeof(T)).data(), sizeof(T));
    return value;
  }

  template <Packable T>
  std::vector<T> get_list() {
    const std::string_view bytes = take(get<uint64_t>(), sizeof(T));
    std::vector<T> list(bytes.size() / sizeof(T));
    bytes.copy(reinterpret_cast<char*>(list.data()), bytes.size());
    return list;
  }

  std::string_view get_text() { return take(get<uint64_t>(), 1); }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view take(uint64_t count, size_t size) {
    if (count > rest_.size() / size) throw Error("it ends too soon");
    const std::string_view taken = rest_.substr(0, count * size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
};

}  // namespace raywright
