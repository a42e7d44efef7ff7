// An array of structs of floats, kept member by member, so that compilers vectorise loops over it.
#pragma once

#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "base/huge_pages.h"
#include "math/four_lanes.h"

namespace raywright {

template <typename Value>
class SoaArray {
 public:
  /// All members start at 0.
  explicit SoaArray(size_t count = 0) : stride_(count + kStagger) {
    reserve_to_fill(floats_, stride_ * kMembers);
    floats_.resize(stride_ * kMembers);
  }

  Value operator[](size_t i) const {
    return [&]<size_t... kMember>(std::index_sequence<kMember...>) {
      return std::bit_cast<Value>(Members{floats_[kMember * stride_ + i]...});
    }(std::make_index_sequence<kMembers>());
  }

  /// Four values, member by member.
  class Four {
   public:
    Value operator[](int i) const {
      return [&]<size_t... kMember>(std::index_sequence<kMember...>) {
        return std::bit_cast<Value>(Members{members_[kMember][i]...});
      }(std::make_index_sequence<kMembers>());
    }

   private:
    friend SoaArray;
    std::array<Float4, sizeof(Value) / sizeof(float)> members_;
  };

  /// The two from `first` on, and the two from `third` on.
  Four pairs(size_t first, size_t third) const {
    Four four;
    for (size_t member = 0; member < kMembers; ++member) {
      const float* plane = &floats_[member * stride_];
      four.members_[member] = Float4{plane[first], plane[first + 1], plane[third], plane[third + 1]};
    }
    return four;
  }

  void set(size_t i, const Value& value) {
    const auto members = std::bit_cast<Members>(value);
    for (size_t member = 0; member < kMembers; ++member) floats_[member * stride_ + i] = members[member];
  }

 private:
  static constexpr size_t kMembers = sizeof(Value) / sizeof(float);
  /// Keeps the planes from competing for the same lines of the cache.
  static constexpr size_t kStagger = 80;
  using Members = std::array<float, kMembers>;

  size_t stride_;
  std::vector<float> floats_;
};

}  // namespace raywright
