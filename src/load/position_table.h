// Numbers the distinct positions among many.
#pragma once

#include <bit>
#include <utility>
#include <vector>

#include "math/vector.h"

namespace raywright {

/// A hash table with linear probing, at most half full. Positions are numbered from 0 as they first appear,
/// and match when their bits do.
class PositionTable {
 public:
  /// A position on its way into the table.
  struct Key {
    Vec3d position;
    uint32_t hash = 0;
  };

  explicit PositionTable(size_t expected = 0) : slots_(std::bit_ceil(2 * expected + 2)) {
    positions_.reserve(expected);
  }

  /// Also starts fetching the key's slot, so making keys some time before their use hides the wait for
  /// memory.
  Key key_for(Vec3d position) const {
    position += Vec3d{};  // turns -0 into 0
    uint64_t mixed = 0;
    for (const double coordinate : {position.x, position.y, position.z}) {
      mixed = (std::rotl(mixed, 29) ^ bits(coordinate) ^ (bits(coordinate) >> 32)) * 0x9e3779b97f4a7c15U;
    }
    const auto hash = static_cast<uint32_t>(mixed >> 32);
    __builtin_prefetch(&slots_[wrapped(hash)]);
    return {position, hash};
  }

  uint32_t index_of(const Key& key) {
    size_t i = wrapped(key.hash);
    for (; slots_[i].index != kEmpty; i = wrapped(i + 1)) {
      if (slots_[i].hash == key.hash && same_bits(positions_[slots_[i].index], key.position))
        return slots_[i].index;
    }
    const auto index = static_cast<uint32_t>(positions_.size());
    slots_[i] = {key.hash, index};
    positions_.push_back(key.position);
    if (2 * positions_.size() > slots_.size()) grow();
    return index;
  }

  std::vector<Vec3d> positions() && { return std::move(positions_); }

 private:
  static constexpr uint32_t kEmpty = UINT32_MAX;

  struct Slot {
    uint32_t hash = 0;
    uint32_t index = kEmpty;
  };

  static uint64_t bits(double value) { return std::bit_cast<uint64_t>(value); }
  static bool same_bits(const Vec3d& a, const Vec3d& b) {
    return bits(a.x) == bits(b.x) && bits(a.y) == bits(b.y) && bits(a.z) == bits(b.z);
  }

  size_t wrapped(size_t i) const { return i & (slots_.size() - 1); }

  void grow() {
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.index == kEmpty) continue;
      size_t i = wrapped(slot.hash);
      while (slots_[i].index != kEmpty) i = wrapped(i + 1);
      slots_[i] = slot;
    }
  }

  std::vector<Vec3d> positions_;
  std::vector<Slot> slots_;
};

}  // namespace raywright
