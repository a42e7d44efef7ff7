#include "scene/surface.h"

#include <atomic>
#include <bit>
#include <numeric>

#include "base/huge_pages.h"
#include "base/parallel.h"
#include "math/random.h"

namespace raywright {
namespace {

constexpr size_t kJoinChunk = 8192;

uint64_t hash_place(Vec3d p) {
  uint64_t bits = 0;
  // Adding zero turns -0 into 0.
  for (const double x : {p.x, p.y, p.z}) bits = Random(bits ^ std::bit_cast<uint64_t>(x + 0.0)).bits();
  return bits;
}

/// Points each corner at the first position that is at its place.
void weld(std::span<const Vec3d> positions, std::span<Triangle> triangles) {
  // An open hash table. Each slot ends up with the least index of its place, whichever thread comes first.
  std::vector<uint32_t> table =
      huge_page_vector(std::bit_ceil(positions.size() + positions.size() / 4 + 1), kNone);
  std::vector<uint32_t> slots = huge_page_vector<uint32_t>(positions.size());
  const auto claim = [&](size_t slot, uint32_t index) {
    const std::atomic_ref entry(table[slot]);
    uint32_t held = entry.load(std::memory_order_relaxed);
    while (held == kNone || positions[held] == positions[index]) {
      if (held < index || entry.compare_exchange_weak(held, index, std::memory_order_relaxed)) return true;
    }
    return false;
  };
  const auto mask = static_cast<uint32_t>(table.size() - 1);
  parallel_chunks(positions.size(), kJoinChunk, [&](size_t begin, size_t end) {
    // Hashing in a loop of its own lets the cache misses of the next overlap.
    for (size_t i = begin; i < end; ++i) slots[i] = static_cast<uint32_t>(hash_place(positions[i])) & mask;
    for (size_t i = begin; i < end; ++i) {
      while (!claim(slots[i], static_cast<uint32_t>(i))) slots[i] = (slots[i] + 1) & mask;
    }
  });
  std::vector<uint32_t>& firsts = slots;
  parallel_for(slots.size(), kJoinChunk, [&](size_t i) { firsts[i] = table[slots[i]]; });
  parallel_for(triangles.size(), kJoinChunk, [&](size_t i) {
    for (uint32_t& index : triangles[i]) index = firsts[index];
  });
}

/// The sides of all triangles that are not left out, grouped by the lesser of their two vertices.
class SidesByVertex {
 public:
  explicit SidesByVertex(const Surface& surface)
      : starts_(huge_page_vector<uint32_t>(surface.positions.size() + 1)) {
    const auto for_each_side = [&](const auto& visit) {
      for (uint32_t t = 0; t < surface.triangle_count(); ++t) {
        if (surface.roles[t] == Surface::Role::kLeftOut) continue;
        const auto [a, b, c] = surface.triangles[t];
        visit(3 * t, std::min(a, b));
        visit(3 * t + 1, std::min(b, c));
        visit(3 * t + 2, std::min(c, a));
      }
    };
    for_each_side([&](uint32_t, uint32_t vertex) { ++starts_[vertex]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    sides_ = huge_page_vector<uint32_t>(starts_.back());
    for_each_side([&](uint32_t side, uint32_t vertex) { sides_[--starts_[vertex]] = side; });
  }

  std::span<const uint32_t> at(size_t vertex) const {
    return std::span(sides_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
  }

 private:
  std::vector<uint32_t> starts_, sides_;
};

/// Joins the sides at some of the vertices. What it cannot write in place, it keeps until `finish`.
class EdgeJoiner {
 public:
  explicit EdgeJoiner(Surface& surface) : surface_(&surface) {}

  void join_at_vertex(std::span<const uint32_t> sides) {
    spokes_.clear();
    for (const uint32_t side : sides) {
      const uint32_t end = std::max(surface_->vertex(side), surface_->vertex(next_side(side)));
      spokes_.push_back({.end = end, .side = side});
    }
    std::ranges::sort(spokes_, {}, [](const Spoke& s) { return uint64_t{s.end} << 32 | s.side; });
    for (auto first = spokes_.begin(); first != spokes_.end();) {
      const auto last = std::find_if(first, spokes_.end(), [&](Spoke s) { return s.end != first->end; });
      join_edge(without_copies({first, last}));
      first = last;
    }
  }

  void finish() const {
    surface_->copies.insert(surface_->copies.end(), copies_.begin(), copies_.end());
    surface_->junctions.insert(surface_->junctions.end(), junctions_.begin(), junctions_.end());
    surface_->open_edges += open_edges_;
    surface_->non_manifold_edges += non_manifold_edges_;
  }

 private:
  struct Spoke {
    uint32_t end, side;
    bool doubled = false;
  };

  std::span<Spoke> without_copies(std::span<Spoke> edge) {
    const auto apex = [&](const Spoke& s) { return surface_->vertex(previous_side(s.side)); };
    if (edge.size() > 2) std::ranges::sort(edge, {}, [&](Spoke s) { return std::pair(apex(s), s.side); });
    size_t kept = 1;
    for (const Spoke spoke : edge.subspan(1)) {
      Spoke& last = edge[kept - 1];
      if (apex(spoke) != apex(last)) {
        edge[kept++] = spoke;
        continue;
      }
      last.doubled = true;
      if (spoke.side % 3 == 0) copies_.push_back({spoke.side / 3, last.side / 3});
    }
    return edge.first(kept);
  }

  void join_edge(std::span<Spoke> edge) {
    if (edge.size() > 2) {
      ++non_manifold_edges_;
      // Where solids share a wall, their outsides carry on past it.
      const size_t singles =
          edge.size() - std::ranges::partition(edge, std::logical_not(), &Spoke::doubled).size();
      if (singles > 0 && singles % 2 == 0) edge = edge.first(singles);
    }
    if (edge.size() == 1) {
      ++open_edges_;
    } else if (edge.size() == 2) {
      surface_->mates[edge[0].side] = edge[1].side;
      surface_->mates[edge[1].side] = edge[0].side;
    } else {
      for (const Spoke& spoke : edge) junctions_.push_back(spoke.side);
      junctions_.push_back(kNone);
    }
  }

  Surface* surface_;
  std::vector<Spoke> spokes_;
  std::vector<Surface::Copy> copies_;
  std::vector<uint32_t> junctions_;
  size_t open_edges_ = 0;
  size_t non_manifold_edges_ = 0;
};

}  // namespace

void Surface::reverse(std::span<const uint8_t> marked) {
  if (std::ranges::count(marked, 0) == std::ssize(marked)) return;
  const auto renumber = [&](uint32_t& side) {
    if (side != kNone && marked[side / 3] != 0) side = side + 2 - 2 * (side % 3);
  };
  parallel_for(triangles.size(), kJoinChunk, [&](size_t t) {
    if (marked[t] != 0) {
      reverse_winding(triangles[t]);
      std::swap(mates[3 * t], mates[3 * t + 2]);
    }
    for (size_t k = 0; k < 3; ++k) renumber(mates[3 * t + k]);
  });
  std::ranges::for_each(junctions, renumber);
}

Surface join_triangles(std::span<const Vec3d> positions, std::vector<Triangle> triangles) {
  weld(positions, triangles);
  Surface surface;
  surface.positions = positions;
  surface.triangles = std::move(triangles);
  surface.roles.reserve(surface.triangles.size());
  for (const auto& [a, b, c] : surface.triangles) {
    surface.roles.push_back(a == b || b == c || c == a ? Surface::Role::kLeftOut : Surface::Role::kSingle);
  }
  surface.mates = huge_page_vector(3 * surface.triangles.size(), kNone);

  const SidesByVertex sides(surface);
  std::vector<EdgeJoiner> joiners(positions.size() / kJoinChunk + 1, EdgeJoiner(surface));
  parallel_for(positions.size(), kJoinChunk,
               [&](size_t v) { joiners[v / kJoinChunk].join_at_vertex(sides.at(v)); });
  for (const EdgeJoiner& joiner : joiners) joiner.finish();
  for (const auto [triangle, original] : surface.copies) {
    surface.roles[triangle] = Surface::Role::kLeftOut;
    surface.roles[original] = Surface::Role::kDoubled;
  }
  return surface;
}

}  // namespace raywright
