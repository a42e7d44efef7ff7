// The owner of a world's arrays.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

namespace raywright {

class Storage {
 public:
  /// The span is good for as long as this storage, wherever that moves.
  template <typename T>
  std::span<const T> keep(std::vector<T> values) {
    if (values.empty()) return {};
    return share(std::make_shared<const std::vector<T>>(std::move(values)));
  }

  template <typename T>
  const T& keep_one(T value) {
    return share(std::make_shared<const T>(std::move(value)));
  }

  template <typename T>
  const T& share(std::shared_ptr<const T> value) {
    owned_.push_back(value);
    return *value;
  }

  void take(Storage other) { std::ranges::move(other.owned_, std::back_inserter(owned_)); }

 private:
  std::vector<std::shared_ptr<const void>> owned_;
};

}  // namespace raywright
