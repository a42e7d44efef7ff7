#include "render/patch_cache.h"

#include "base/error.h"
#include "base/parallel.h"
#include "compile/subdivision/dicing.h"
#include "compile/subdivision/patches.h"
#include "kernel/shapes/triangle.h"

namespace raywright {
namespace {

/// The dice of one patch, laid out as the kernel reads them.
struct DicedPatch {
  LargeBlock bvh;
  NodeRef root;
  std::vector<std::array<uint32_t, 3>> normals;
  std::vector<std::array<Vec2f, 3>> uvs;
  std::vector<std::array<Color, 3>> colors;

  /// The leaves get `part` for their part, and the remainder's patches are numbered from 0.
  DicedPatch(const Dice& dice, const LimitFace& face, bool painted, uint32_t part) {
    for (const Triangle& triangle : dice.triangles) {
      const auto [a, b, c] =
          std::tie(dice.shading[triangle[0]], dice.shading[triangle[1]], dice.shading[triangle[2]]);
      normals.push_back(pack_corner_normals({a.normal, b.normal, c.normal}));
      uvs.push_back({a.uv, b.uv, c.uv});
      if (painted) colors.push_back({a.color, b.color, c.color});
    }
    std::vector<Vec3f> positions(dice.positions.size());
    std::ranges::transform(dice.positions, positions.begin(), to_float<double>);
    std::vector<BvhItem> items(dice.remainder.size());
    for (uint32_t i = 0; i < items.size(); ++i) {
      items[i] = {round_outwards(face.bounds(dice.remainder[i])), NodeRef::to(NodeRef::kPatch, i)};
    }
    in_isolation([&] {
      root = build_bvh(std::array{BvhTriangles{positions, dice.triangles, part}}, items, bvh).root;
    });
  }
};

}  // namespace

struct alignas(NodeRef::kLineBytes) PatchArena::Patch {
  /// First, for Geometry::patch_root. Setting it publishes the dice.
  NodeRef root = NodeRef::none();
  uint32_t source, face;
  /// How many nodes of other patches lie above it. With none, it is a whole face, and has no wedge.
  int nodes_above = 0;
  Wedge wedge{};
  const Part* attributes = nullptr;
};

PatchArena::PatchArena(const World& world, size_t room)
    : world_(world),
      face_bytes_(world.patches->face_count * sizeof(Patch)),
      memory_(std::min(face_bytes_ + room, NodeRef::kMaxIndex * NodeRef::kLineBytes)),
      geometry_(world.geometry),
      used_(face_bytes_) {
  static_assert(sizeof(Patch) == NodeRef::kLineBytes);
  geometry_.diced_block = memory_.data();
  uint32_t line = 0;
  for (uint32_t source = 0; source < world.patches->sources.size(); ++source) {
    const uint32_t faces = world.patches->sources[source].surface.face_count();
    for (uint32_t face = 0; face < faces; ++face) patch_at(line++) = {.source = source, .face = face};
  }
}

PatchArena::Patch& PatchArena::patch_at(uint32_t line) {
  return reinterpret_cast<Patch*>(memory_.data())[line];
}

template <typename T>
std::span<T> PatchArena::append(std::span<const T> values) {
  const size_t lines = (values.size_bytes() + NodeRef::kLineBytes - 1) / NodeRef::kLineBytes;
  const size_t end = used_ + lines * NodeRef::kLineBytes;
  if (end > memory_.size()) throw Error("the subdivision surfaces need a higher cap on their memory");
  T* const first = reinterpret_cast<T*>(memory_.data() + used_.exchange(end));
  return {first, std::uninitialized_copy(values.begin(), values.end(), first)};
}

void PatchArena::relocate(NodeRef& ref, uint32_t bvh_line, uint32_t patches_line, int depth) {
  if (ref == NodeRef::none()) return;
  if (depth > kMaxBvhDepth) throw Error("a subdivision surface is too tangled to dice; give it levels");
  const uint32_t line = ref.index() + (ref.kind() == NodeRef::kPatch ? patches_line : bvh_line);
  ref = NodeRef::to(ref.kind(), line).diced();
  if (ref.kind() == NodeRef::kPatch) patch_at(line).nodes_above = depth;
  if (ref.kind() != NodeRef::kInner) return;
  auto& node = *reinterpret_cast<BvhNode*>(memory_.data() + line * NodeRef::kLineBytes);
  for (NodeRef& child : node.children) relocate(child, bvh_line, patches_line, depth + 1);
}

void PatchArena::dice(NodeRef patch) {
  const auto is_diced = [&] { return geometry_.patch_root(patch) != NodeRef::none(); };
  if (is_diced()) return;
  Patch& own = patch_at(patch.index());
  const PatchSources::Source& source = world_.patches->sources[own.source];
  LimitFace face(source.surface, own.face);
  const Dice dice =
      dice_partly(face, own.nodes_above == 0 ? face.wedges() : std::vector{own.wedge}, source.fineness);
  DicedPatch diced(dice, face, source.painted, patch.index());
  std::vector<Patch> remainder(dice.remainder.size(), {.source = own.source, .face = own.face});
  for (size_t i = 0; i < remainder.size(); ++i) remainder[i].wedge = dice.remainder[i];

  const std::scoped_lock lock(appending_);
  if (is_diced()) return;
  const auto next_line = [&] { return static_cast<uint32_t>(used_ / NodeRef::kLineBytes); };
  const uint32_t patches_line = next_line();
  append<Patch>(remainder);
  const uint32_t bvh_line = next_line();
  append<std::byte>({diced.bvh.data(), diced.bvh.size()});
  relocate(diced.root, bvh_line, patches_line, own.nodes_above);
  const Part attributes{.normals = append<std::array<uint32_t, 3>>(diced.normals),
                        .uvs = append<std::array<Vec2f, 3>>(diced.uvs),
                        .colors = append<std::array<Color, 3>>(diced.colors)};
  own.attributes = append<Part>({&attributes, 1}).data();
  std::atomic_ref(own.root.bits).store(diced.root.bits, std::memory_order_release);
}

SurfacePoint PatchArena::surface(const Ray& ray, const Hit& hit) const {
  const TriangleLeaf& leaf = geometry_.leaf(hit.leaf);
  const Patch& patch = reinterpret_cast<const Patch*>(memory_.data())[leaf.part[hit.lane]];
  Part part = *patch.attributes;
  part.first_slot = world_.parts[geometry_.instances[hit.instance].first_part].slot_of(patch.face);
  return triangle_surface(world_, leaf, part, ray, hit);
}

std::shared_ptr<PatchArena> PatchCache::arena() {
  // The rays that threads have under way when the cap is reached still need their patches.
  constexpr size_t kOvershootPerThread = size_t{128} << 20;
  const std::scoped_lock lock(replacing_);
  if (!arena_ || arena_->diced_bytes() > cap_) {
    arena_.reset();
    arena_ = std::make_shared<PatchArena>(world_, cap_ + kOvershootPerThread * (thread_count() + 1));
  }
  return arena_;
}

}  // namespace raywright
