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
      patch_surfaces_.push_back(arena->surface(rays[i], hits_[i]));
      hits_[i].leaf = NodeRef::to(NodeRef::kPatch, static_cast<uint32_t>(patch_surfaces_.size() - 1));
    }
  }
  return hits_;
}

std::span<const uint8_t> Tracer::occluded(std::span<const Ray> rays) {
  const Traversal& traversal = tracing_.traversal;
  blocked_.resize(rays.size());
  if (world().patches == nullptr) {
    traversal.occluded(world().geometry, rays, blocked_);
    return blocked_;
  }
  for (size_t first = 0; first < rays.size(); first += kRaysPerRun) {
    const size_t count = std::min(kRaysPerRun, rays.size() - first);
    const std::shared_ptr<PatchArena> arena = tracing_.patches.arena();
    traversal.occluded(arena->geometry(), rays.subspan(first, count),
                       std::span(blocked_).subspan(first, count));
    for (size_t i = first; i < first + count; ++i) {
      if (blocked_[i] != Traversal::kParked) continue;
      Hit hit;
      settle(traversal.nearest, *arena, rays.subspan(i, 1), {&hit, 1});
      blocked_[i] = static_cast<uint8_t>(hit.found());
    }
  }
  return blocked_;
}

std::span<const uint8_t> Tracer::occluded_coherent(std::span<const Ray> rays) {
  if (world().patches != nullptr) return occluded(rays);
  // The backs that the camera does not see still cast shadows.
  Geometry geometry = world().geometry;
  geometry.one_sided = nullptr;
  hits_.resize(rays.size());
  blocked_.resize(rays.size());
  tracing_.traversal.nearest_coherent(geometry, rays, hits_);
  std::ranges::transform(hits_, blocked_.begin(), &Hit::found);
  return blocked_;
}

SurfacePoint Tracer::surface(const Ray& ray, const Hit& hit) const {
  return hit.leaf.kind() == NodeRef::kPatch ? patch_surfaces_[hit.leaf.index()]
                                            : surface_at(world(), ray, hit);
}

}  // namespace raywright
