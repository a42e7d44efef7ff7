// Numbers the distinct positions among many.
#pragma once

#include <array>
#include <bit>
#include <vector>

#include "math/vector.h"

namespace raywright {

/// A hash table with linear probing, at most half full. Positions match when their bits do.
class PositionTable {
 public:
  explicit PositionTable(size_t expected = 0) {
    positions_.reserve(expected);
    rebuild(std::bit_ceil(2 * expected + 2));
  }

  /// Positions are numbered from 0 as they first appear.
  uint32_t index_of(Vec3d position) {
    position += Vec3d{};  // turns -0 into 0
    uint32_t& slot = slot_for(position);
    if (slot != kEmpty) return slot;
    const auto index = static_cast<uint32_t>(positions_.size());
    slot = index;
    positions_.push_back(position);
    if (2 * positions_.size() > slots_.size()) rebuild(2 * slots_.size());
    return index;
  }

  std::vector<Vec3d> positions() && {
    slots_ = std::vector<uint32_t>();
    return std::move(positions_);
  }

 private:
  static constexpr uint32_t kEmpty = UINT32_MAX;

  using Bits = std::array<uint64_t, 3>;

  uint32_t& slot_for(Vec3d position) {
    const auto bits = std::bit_cast<Bits>(position);
    uint64_t mixed = 0;
    for (const uint64_t word : bits) {
      mixed = (mixed ^ word ^ (word >> 32)) * 0x9e3779b97f4a7c15U;
      mixed ^= mixed >> 32;
    }
    for (;; ++mixed) {
      uint32_t& slot = slots_[mixed & (slots_.size() - 1)];
      if (slot == kEmpty) return slot;
      const auto other = std::bit_cast<Bits>(positions_[slot]);
      if (other[0] == bits[0] && other[1] == bits[1] && other[2] == bits[2]) return slot;
    }
  }

  void rebuild(size_t slot_count) {
    slots_.assign(slot_count, kEmpty);
    for (uint32_t i = 0; i < positions_.size(); ++i) slot_for(positions_[i]) = i;
  }

  std::vector<Vec3d> positions_;
  std::vector<uint32_t> slots_;
};

}  // namespace raywright
