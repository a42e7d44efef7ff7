// Numbers the distinct positions among many.
#pragma once

#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "base/huge_pages.h"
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

  explicit PositionTable(size_t expected = 0) { restart(expected); }

  /// Forgets all positions, and makes room for this many.
  void restart(size_t expected) {
    positions_.clear();
    reserve_in_huge_pages(positions_, expected);
    clear_slots(2 * expected + 2);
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
    __builtin_prefetch(&slots_[home_of(hash)]);
    return {position, hash};
  }

  uint32_t index_of(const Key& key) {
    size_t i = home_of(key.hash);
    for (; slots_[i].index != kEmpty; i = after(i)) {
      if (slots_[i].hash == key.hash && same_bits(positions_[slots_[i].index], key.position))
        return slots_[i].index;
    }
    const auto index = static_cast<uint32_t>(positions_.size());
    slots_[i] = {key.hash, index};
    positions_.push_back(key.position);
    if (2 * positions_.size() > slots_.size()) grow();
    return index;
  }

  std::vector<uint32_t> indices_of(const std::vector<Vec3d>& positions) {
    constexpr size_t kAhead = 32;
    std::array<Key, kAhead> keys;
    std::vector<uint32_t> indices(positions.size());
    for (size_t i = 0; i < positions.size() + kAhead; ++i) {
      if (i >= kAhead) indices[i - kAhead] = index_of(keys[i % kAhead]);
      if (i < positions.size()) keys[i % kAhead] = key_for(positions[i]);
      prefetch_match(keys[(i + kAhead / 2) % kAhead]);
    }
    return indices;
  }

  const std::vector<Vec3d>& positions() const { return positions_; }
  std::vector<Vec3d> take_positions() && { return std::move(positions_); }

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

  size_t home_of(uint32_t hash) const { return hash * slots_.size() >> 32; }
  size_t after(size_t i) const { return i + 1 == slots_.size() ? 0 : i + 1; }

  [[gnu::always_inline]] void prefetch_match(const Key& key) const {
    const Slot slot = slots_[home_of(key.hash)];
    __builtin_prefetch(positions_.data() + (slot.hash == key.hash && slot.index != kEmpty ? slot.index : 0));
  }

  void clear_slots(size_t count) {
    reserve_to_fill(slots_, count);
    slots_.assign(count, {});
  }

  void grow() {
    const std::vector<Slot> old = std::exchange(slots_, {});
    clear_slots(2 * old.size());
    for (const Slot slot : old) {
      if (slot.index == kEmpty) continue;
      size_t i = home_of(slot.hash);
      while (slots_[i].index != kEmpty) i = after(i);
      slots_[i] = slot;
    }
  }

  std::vector<Vec3d> positions_;
  std::vector<Slot> slots_;
};

}  // namespace raywright
