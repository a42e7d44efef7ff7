// Copies of many arrays on a device, of which the large ones stay there from frame to frame.
#pragma once

#include <map>
#include <vector>

#include "device/device_array.h"

namespace raywright {

/// What it returns lies on the device, from the next `send` to the one after.
class DeviceArena {
 public:
  explicit DeviceArena(Device& device) : device_(device) {}

  /// For an array that lasts until `send`. However often it is asked for, there is one copy.
  template <typename T>
  std::span<const T> share(std::span<const T> values) {
    const auto [entry, added] = shared_.try_emplace({values.data(), values.size_bytes()});
    if (added) entry->second = add(std::as_bytes(values));
    return {static_cast<const T*>(entry->second), values.size()};
  }

  template <typename T>
  std::span<const T> copy(const std::vector<T>& values) {
    return {static_cast<const T*>(add(std::as_bytes(std::span(values)))), values.size()};
  }

  template <typename T>
  const T* copy_one(const T& value) {
    return static_cast<const T*>(add(std::as_bytes(std::span(&value, 1))));
  }

  /// Also lets go of what was not asked for since the last time.
  void send();

 private:
  /// Small arrays go together, as each allocation and each copy takes microseconds.
  struct Chunk {
    DeviceArray<std::byte> memory;
    std::vector<std::byte> packed{};
  };
  /// By the digest and size of their contents. An address may have been used again.
  using ArrayCache = std::map<std::pair<uint64_t, size_t>, DeviceArray<std::byte>>;

  const void* add(std::span<const std::byte> bytes);
  const void* pack(std::span<const std::byte> bytes);

  Device& device_;
  std::map<std::pair<const void*, size_t>, const void*> shared_;
  ArrayCache wanted_, earlier_;
  std::vector<Chunk> chunks_;
  size_t open_chunk_ = 0;
};

}  // namespace raywright
