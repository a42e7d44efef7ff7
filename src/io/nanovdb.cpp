// NanoVDB's grids, through its own library. That trusts a file's sizes and offsets, so they are checked here.
#include <fmt/core.h>
#include <nanovdb/NanoVDB.h>
#include <nanovdb/util/IO.h>
#include <zlib.h>

#include <cstring>

#include "base/words.h"
#include "io/unpacking_limit.h"
#include "io/volume.h"

namespace raywright {
namespace {

struct alignas(NANOVDB_DATA_ALIGNMENT) VdbBlock {
  std::array<unsigned char, NANOVDB_DATA_ALIGNMENT> bytes;
};

[[noreturn]] void refuse_damaged_grid() {
  throw Error("the NanoVDB file is damaged or truncated");
}

std::string_view take_vdb_bytes(std::string_view& bytes, uint64_t count) {
  if (count > bytes.size()) refuse_damaged_grid();
  return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

template <typename T>
T take_vdb_struct(std::string_view& bytes) {
  T value;
  std::memcpy(static_cast<void*>(&value), take_vdb_bytes(bytes, sizeof value).data(), sizeof value);
  return value;
}

std::vector<VdbBlock> unpack_grid(std::string_view stored, uint64_t size, nanovdb::io::Codec codec) {
  using nanovdb::io::Codec;
  if (codec != Codec::NONE && codec != Codec::ZIP)
    throw Error("it is compressed with Blosc; nanovdb_convert writes a plain file, or with -z one for zlib");
  if (codec == Codec::NONE ? size > stored.size() : size / 1024 > stored.size()) refuse_damaged_grid();
  std::vector<VdbBlock> blocks(size / sizeof(VdbBlock) + 1);
  if (codec == Codec::NONE) {
    std::memcpy(blocks.data(), stored.data(), size);
    return blocks;
  }
  const std::string_view packed = take_vdb_bytes(stored, take_vdb_struct<uint64_t>(stored));
  uLongf unpacked = size;
  if (uncompress(blocks.data()->bytes.data(), &unpacked, reinterpret_cast<const Bytef*>(packed.data()),
                 packed.size()) != Z_OK)
    refuse_damaged_grid();
  return blocks;
}

class VdbChecker {
 public:
  explicit VdbChecker(std::span<const VdbBlock> blocks)
      : bytes_(std::as_bytes(blocks)), unclaimed_(bytes_.size()) {}

  const nanovdb::FloatGrid& checked() {
    const auto& grid = claim<nanovdb::FloatGrid>(bytes_.data(), 0);
    const auto& tree = claim<nanovdb::FloatTree>(&grid, sizeof grid);
    const auto& root =
        claim<nanovdb::NanoRoot<float>>(&tree, static_cast<int64_t>(tree.data()->mNodeOffset[3]));
    constexpr uint32_t kMostTiles = 64;
    if (root.tileCount() > kMostTiles) throw Error("the grid is spread too widely");
    using Tile = nanovdb::NanoRoot<float>::Tile;
    for (uint32_t i = 0; i < root.tileCount(); ++i) {
      const Tile& tile = claim<Tile>(&root, static_cast<int64_t>(sizeof root + i * sizeof(Tile)));
      if (tile.isChild()) check(claim<nanovdb::NanoUpper<float>>(&root, tile.child));
    }
    return grid;
  }

 private:
  /// Nodes that share their bytes would take too long to check.
  template <typename T>
  const T& claim(const void* from, int64_t offset) {
    const uint64_t start =
        static_cast<uint64_t>(static_cast<const std::byte*>(from) - bytes_.data()) + offset;
    if (sizeof(T) > unclaimed_ || start > bytes_.size() - sizeof(T) || start % alignof(T) != 0)
      refuse_damaged_grid();
    unclaimed_ -= sizeof(T);
    return *reinterpret_cast<const T*>(&bytes_[start]);
  }

  template <typename Node>
  void check(const Node& node) {
    if constexpr (Node::LEVEL > 0) {
      for (uint32_t i = 0; i < Node::SIZE; ++i) {
        if (node.childMask().isOn(i))
          check(claim<typename Node::ChildNodeType>(&node, node.data()->mTable[i].child));
      }
    }
  }

  std::span<const std::byte> bytes_;
  size_t unclaimed_;
};

Volume volume_of(const nanovdb::FloatGrid& source) {
  constexpr int kSide = VoxelGrid::kBrickSide, kFarthest = 1 << 29;
  const nanovdb::CoordBBox& box = source.indexBBox();
  Voxel first, size = Voxel::all(1);
  for (int axis = 0; axis < 3 && !box.empty(); ++axis) {
    if (box.min()[axis] < -kFarthest || box.max()[axis] > kFarthest) refuse_damaged_grid();
    // With room to fade out, and with its leaves on our bricks.
    first[axis] = (box.min()[axis] - 1) & -kSide;
    size[axis] = box.max()[axis] + 2 - first[axis];
  }
  const auto accessor = source.getAccessor();
  std::array<float, VoxelGrid::kBrickVoxels> brick{};
  VoxelGridPtr grid = make_grid(size, 1, /*clamps=*/false, [&](Voxel start) {
    const nanovdb::Coord corner(first.x + start.x, first.y + start.y, first.z + start.z);
    const auto* leaf = accessor.probeLeaf(corner);
    brick[0] = accessor.getValue(corner);
    for (int i = 0; leaf != nullptr && i < VoxelGrid::kBrickVoxels; ++i)
      brick[i] = leaf->getValue(nanovdb::Coord(i % kSide, i / kSide % kSide, i / (kSide * kSide)));
    return std::span<const float>(brick).first(leaf != nullptr ? brick.size() : 1);
  });
  const auto index_of = [&](double x, double y, double z) {
    const nanovdb::Vec3d index = source.worldToIndex(nanovdb::Vec3d(x, y, z));
    return Vec3d{index[0] - first.x + 0.5, index[1] - first.y + 0.5, index[2] - first.z + 0.5};
  };
  const Vec3d origin = index_of(0, 0, 0);
  const Transform to_grid{index_of(1, 0, 0) - origin, index_of(0, 1, 0) - origin, index_of(0, 0, 1) - origin,
                          origin};
  if (!is_finite(to_grid.inverse().origin)) refuse_damaged_grid();
  return {std::move(grid), to_grid};
}

}  // namespace

Volume decode_nanovdb(std::string_view bytes, const std::string& grid_name) {
  if (bytes.starts_with(" BDV")) throw Error("this is an OpenVDB file; nanovdb_convert makes a .nvdb of it");
  if (!bytes.starts_with("NanoVDB")) throw Error("this is neither a NanoVDB file nor Mitsuba's .vol");
  while (!bytes.empty()) {
    const auto header = take_vdb_struct<nanovdb::io::Header>(bytes);
    if (header.version.getMajor() != NANOVDB_MAJOR_VERSION_NUMBER) {
      throw Error(fmt::format("it is of NanoVDB's version {}, and only {} is read", header.version.getMajor(),
                              NANOVDB_MAJOR_VERSION_NUMBER));
    }
    std::vector<std::pair<nanovdb::io::MetaData, std::string_view>> grids;
    for (int i = 0; i < header.gridCount; ++i) {
      const auto facts = take_vdb_struct<nanovdb::io::MetaData>(bytes);
      const std::string_view name = take_vdb_bytes(bytes, facts.nameSize);
      grids.emplace_back(facts, name.substr(0, name.find('\0')));
    }
    for (const auto& [facts, name] : grids) {
      const std::string_view stored = take_vdb_bytes(bytes, facts.fileSize);
      if (name != grid_name) continue;
      if (facts.gridType != nanovdb::GridType::Float)
        throw Error(fmt::format("its grid {} is not of 32-bit floats", quote(name)));
      const std::vector<VdbBlock> blocks = unpack_grid(stored, facts.gridSize, header.codec);
      return volume_of(VdbChecker(blocks).checked());
    }
  }
  return {};
}

}  // namespace raywright
