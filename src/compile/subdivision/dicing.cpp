#include "compile/subdivision/dicing.h"

#include <unordered_map>

namespace raywright {
namespace {

/// A 32,768th of a face is flat to single precision.
constexpr int kMaxWedgeDepth = 15;

class Dicer {
 public:
  Dicer(LimitFace& face, const Fineness& fineness, std::span<const Wedge> wedges)
      : face_(face), fineness_(fineness) {
    for (const Wedge& wedge : wedges) {
      // Charts share no vertices, as their coordinates differ.
      if (!roots_.empty() && roots_.back().chart != wedge.chart) chart_start_ = places_.size();
      Facet& root = roots_.emplace_back(Facet{{}, wedge.chart, wedge.depth});
      for (int i = 0; i < 3; ++i) root.vertices[i] = root_vertex(wedge.chart, wedge.corners[i]);
    }
  }

  /// About how many triangles the worst of the wedges will become.
  double greatest_excess() {
    double most = 0;
    for (const Facet& root : roots_) {
      for (int side = 0; side < 3; ++side) most = std::max(most, edge_of(root, side).excess);
    }
    return most;
  }

  /// After `levels` of halving, what still needs much more is put off.
  Dice run(int levels) && {
    for (const Facet& root : roots_) cut(root, levels);
    return std::move(dice_);
  }

 private:
  struct Facet {
    Triangle vertices;
    uint16_t chart, depth;
  };

  struct Edge {
    /// Its error over the error allowed. Above 1, it is halved.
    double excess = 0;
    uint32_t middle = kNone;
  };

  /// With less excess than this, finishing costs less than putting off.
  static constexpr double kWorthPuttingOff = 16;

  uint32_t root_vertex(int chart, Vec2f at) {
    const auto known = std::find(places_.begin() + static_cast<ptrdiff_t>(chart_start_), places_.end(), at);
    return known != places_.end() ? static_cast<uint32_t>(known - places_.begin()) : add_vertex(chart, at);
  }

  uint32_t add_vertex(int chart, Vec2f at) {
    places_.push_back(at);
    dice_.positions.push_back(face_.position(chart, at));
    dice_.shading.push_back(face_.shading(chart, at));
    return static_cast<uint32_t>(places_.size() - 1);
  }

  Edge& edge_of(const Facet& facet, int side) {
    const auto [from, to] = std::minmax(facet.vertices[side], facet.vertices[(side + 1) % 3]);
    const auto [entry, added] = edges_.try_emplace(edge_key(from, to));
    if (added) entry->second.excess = excess(facet, from, to);
    return entry->second;
  }

  double excess(const Facet& facet, uint32_t from, uint32_t to) {
    constexpr double kOneHalving = 4;
    const double least = face_.borders_two_charts(places_[from], places_[to]) ? kOneHalving : 0;
    if (const std::optional<int>& levels = fineness_.levels())
      return facet.depth < *levels ? kOneHalving : least;
    if (facet.depth >= kMaxWedgeDepth) return 0;
    // The middle of an S lies on its chord, so look at the quarters.
    const auto stray_near = [&](uint32_t end, uint32_t other) {
      const Vec3d chord = dice_.positions[end] * 0.75 + dice_.positions[other] * 0.25;
      return length(face_.position(facet.chart, mix(places_[end], places_[other], 0.25F)) - chord);
    };
    // A parabola strays 4/3 as far at its middle, and a triangle 4/3 as far as its edges.
    constexpr double kWorstOverQuarter = 2;
    const double error = kWorstOverQuarter * std::max(stray_near(from, to), stray_near(to, from));
    return std::max(least, error / fineness_.error_at(dice_.positions[from], dice_.positions[to]));
  }

  void cut(const Facet& facet, int levels) {
    const std::array edges{&edge_of(facet, 0), &edge_of(facet, 1), &edge_of(facet, 2)};
    const double most = std::max({edges[0]->excess, edges[1]->excess, edges[2]->excess});
    const Triangle& corners = facet.vertices;
    if (most <= 1) return dice_.triangles.push_back(corners);
    if (levels <= 0 && most > kWorthPuttingOff) {
      return dice_.remainder.push_back(
          {{places_[corners[0]], places_[corners[1]], places_[corners[2]]}, facet.chart, facet.depth});
    }
    for (int side = 0; side < 3; ++side) {
      Edge& edge = *edges[side];
      if (edge.excess <= 1 || edge.middle != kNone) continue;
      edge.middle =
          add_vertex(facet.chart, mix(places_[corners[side]], places_[corners[(side + 1) % 3]], 0.5F));
    }
    split(corners, {edges[0]->middle, edges[1]->middle, edges[2]->middle}, [&](const Triangle& child) {
      cut({child, facet.chart, static_cast<uint16_t>(facet.depth + 1)}, levels - 1);
    });
  }

  /// `middles` has the vertex in the middle of each side, or kNone, but not for all three.
  template <typename Visit>
  void split(Triangle corners, Triangle middles, const Visit& visit) const {
    const bool all = std::ranges::count(middles, kNone) == 0;
    while (!all && (middles[0] == kNone || middles[2] != kNone)) {
      std::ranges::rotate(corners, corners.begin() + 1);
      std::ranges::rotate(middles, middles.begin() + 1);
    }
    const auto [a, b, c] = corners;
    const auto [ab, bc, ca] = middles;
    const auto each = [&](std::initializer_list<Triangle> children) {
      for (const Triangle& child : children) visit(child);
    };
    if (all) return each({{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {bc, ca, ab}});
    if (bc == kNone) return each({{a, ab, c}, {ab, b, c}});
    const std::vector<Vec3d>& at = dice_.positions;
    if (length(at[ab] - at[c]) < length(at[a] - at[bc])) return each({{ab, b, bc}, {a, ab, c}, {ab, bc, c}});
    each({{ab, b, bc}, {a, ab, bc}, {a, bc, c}});
  }

  LimitFace& face_;
  const Fineness& fineness_;
  std::vector<Facet> roots_;
  size_t chart_start_ = 0;
  /// Each vertex's coordinates in its chart.
  std::vector<Vec2f> places_;
  std::unordered_map<uint64_t, Edge> edges_;
  Dice dice_;
};

}  // namespace

Dice dice_fully(LimitFace& face, const Fineness& fineness) {
  return Dicer(face, fineness, face.wedges()).run(kMaxWedgeDepth + 1);
}

Dice dice_partly(LimitFace& face, std::span<const Wedge> wedges, const Fineness& fineness) {
  Dicer dicer(face, fineness, wedges);
  // Each level quarters the excess. A patch is four levels deep, or as shallow as leaves its remainder that.
  constexpr double kFourLevels = 256;
  const double excess = dicer.greatest_excess();
  if (excess > kFourLevels) return std::move(dicer).run(excess > 16 * kFourLevels ? 3 : 2);
  return std::move(dicer).run(excess * static_cast<double>(wedges.size()) > 2 * kFourLevels ? 0 : 4);
}

}  // namespace raywright
