#include "device/device_arena.h"

#include <utility>

#include "base/digest.h"

namespace raywright {
namespace {

constexpr size_t kChunkBytes = size_t{1} << 20;
constexpr size_t kMostPackedBytes = kChunkBytes / 16;
constexpr size_t kPackedAlignment = 64;

}  // namespace

const void* DeviceArena::add(std::span<const std::byte> bytes) {
  if (bytes.empty()) return nullptr;
  if (bytes.size() <= kMostPackedBytes) return pack(bytes);
  const std::pair key(digest({reinterpret_cast<const char*>(bytes.data()), bytes.size()}), bytes.size());
  wanted_.insert(earlier_.extract(key));
  DeviceArray<std::byte>& array = wanted_.try_emplace(key, device_).first->second;
  return array.size() > 0 ? array.data() : array.assign(bytes);
}

const void* DeviceArena::pack(std::span<const std::byte> bytes) {
  if (open_chunk_ < chunks_.size() && chunks_[open_chunk_].packed.size() + bytes.size() > kChunkBytes)
    ++open_chunk_;
  if (open_chunk_ == chunks_.size()) chunks_.push_back({DeviceArray<std::byte>(device_)});
  auto& [memory, packed] = chunks_[open_chunk_];
  const std::byte* const place = memory.resize(kChunkBytes) + packed.size();
  packed.insert(packed.end(), bytes.begin(), bytes.end());
  packed.resize((packed.size() + kPackedAlignment - 1) / kPackedAlignment * kPackedAlignment);
  return place;
}

void DeviceArena::send() {
  for (Chunk& chunk : chunks_) chunk.memory.assign(std::exchange(chunk.packed, {}));
  open_chunk_ = 0;
  shared_.clear();
  earlier_ = std::exchange(wanted_, {});
}

}  // namespace raywright
