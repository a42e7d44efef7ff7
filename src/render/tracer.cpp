#include "render/tracer.h"

#include "kernel/shapes/hit_surface.h"

namespace raywright {
namespace {

/// In a world with patches, rays go this many at a time: whole packets, and few enough that what they need of
/// the cache is small.
constexpr size_t kRaysPerRun = 512;

/// Casts the rays again and again, until none parks.
void settle(decltype(Traversal::nearest) search, PatchArena& arena, std::span<const Ray> rays,
            std::span<Hit> hits) {
  constexpr size_t kRaysPerPacket = 64;
  search(arena.geometry(), rays, hits);
  const auto parked = [](const Hit& hit) { return hit.leaf.kind() == NodeRef::kPatch; };
  for (size_t first = 0; first < rays.size(); first += kRaysPerPacket) {
    const std::span<Hit> packet = hits.subspan(first, std::min(kRaysPerPacket, rays.size() - first));
    while (std::ranges::any_of(packet, parked)) {
      for (const Hit& hit : packet) {
        if (parked(hit)) arena.dice(hit.leaf);
      }
      search(arena.geometry(), rays.subspan(first, packet.size()), packet);
    }
  }
}

}  // namespace

std::span<const Hit> Tracer::nearest(std::span<const Ray> rays) {
  return find(tracing_.traversal.nearest, rays);
}

std::span<const Hit> Tracer::nearest_coherent(std::span<const Ray> rays) {
  return find(tracing_.traversal.nearest_coherent, rays);
}

std::span<const Hit> Tracer::find(Search search, std::span<const Ray> rays) {
  hits_.resize(rays.size());
  if (world().patches == nullptr) {
    search(world().geometry, rays, hits_);
    return hits_;
  }
  patch_surfaces_.clear();
  for (size_t first = 0; first < rays.size(); first += kRaysPerRun) {
    const size_t count = std::min(kRaysPerRun, rays.size() - first);
    const std::shared_ptr<PatchArena> arena = tracing_.patches.arena();
    settle(search, *arena, rays.subspan(first, count), std::span(hits_).subspan(first, count));
    for (size_t i = first; i < first + count; ++i) {
      if (!hits_[i].leaf.is_diced()) continue;
      if (search == tracing_.traversal.any) {
        hits_[i].leaf = NodeRef::to(NodeRef::kPatch, 0);
        continue;
      }
      patch_surfaces_.push_back(arena->surface(rays[i], hits_[i]));
      hits_[i].leaf = NodeRef::to(NodeRef::kPatch, static_cast<uint32_t>(patch_surfaces_.size() - 1));
    }
  }
  return hits_;
}

std::span<const Hit> Tracer::any(std::span<const Ray> rays) {
  return find(tracing_.traversal.any, rays);
}

std::span<const Hit> Tracer::any_coherent(std::span<const Ray> rays) {
  if (world().patches != nullptr) return any(rays);
  // The backs that the camera does not see still cast shadows.
  Geometry geometry = world().geometry;
  geometry.one_sided = nullptr;
  hits_.resize(rays.size());
  tracing_.traversal.nearest_coherent(geometry, rays, hits_);
  return hits_;
}

const WorldMaterial* Tracer::material(const Hit& hit) const {
  const Geometry& geometry = world().geometry;
  if (hit.leaf.kind() == NodeRef::kPatch) return nullptr;
  if (hit.leaf.kind() == NodeRef::kTriangles) {
    const Part& part = world().parts[part_of(geometry, hit)];
    return &world()
                .materials[world().material_slots[part.slot_of(geometry.leaf(hit.leaf).triangle[hit.lane])]];
  }
  const PlacedShape& shape = geometry.shapes[hit.leaf.index()];
  return std::holds_alternative<const CsgProgram*>(shape.primitive) ? nullptr
                                                                    : &world().materials[shape.material];
}

SurfacePoint Tracer::surface(const Ray& ray, const Hit& hit) const {
  return hit.leaf.kind() == NodeRef::kPatch ? patch_surfaces_[hit.leaf.index()]
                                            : surface_at(world(), ray, hit);
}

}  // namespace raywright
