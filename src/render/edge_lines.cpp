#include "render/edge_lines.h"

#include <mutex>

#include "base/parallel.h"
#include "render/first_surface.h"

namespace raywright {
namespace {

constexpr int kSide = SurfaceProbe::kTileSide;
constexpr int kBisections = 4;

/// A dark line would not show on a surface that reflects less than this.
constexpr float kDarkAlbedo = 0.06F;
constexpr Color kDarkLine = Color::all(0.02F), kLightLine = Color::all(0.28F);

bool is_subject(const FirstSurface& surface) {
  return surface.kind == FirstSurface::Kind::kSubject;
}

/// From 1 up, there is an edge between the two, or may be.
float break_between(const FirstSurface& a, const FirstSurface& b, const View& view) {
  // About 18 degrees; and in pixels.
  constexpr float kCrease = 0.05F, kStep = 0.5F;
  if (!is_subject(a) && !is_subject(b)) return 0;
  if (a.kind != b.kind || a.part_id != b.part_id || a.mesh != b.mesh || a.face != b.face) return kInfinity;
  const Vec3f apart = b.position - a.position;
  const float step = std::max(std::abs(dot(apart, a.unbent_normal)), std::abs(dot(apart, b.unbent_normal)));
  const float pixel = view.pixel * (view.orthographic ? 1 : std::min(a.depth, b.depth));
  return std::max((1 - dot(a.unbent_normal, b.unbent_normal)) / kCrease, square(step / (kStep * pixel)));
}

struct Segment {
  Vec2f from, to;
  bool is_on_dark;
};

/// Where an edge lies between two places in the picture.
struct Crossing {
  std::array<Vec2f, 2> places;
  std::array<FirstSurface, 2> surfaces;

  Vec2f middle() const { return (places[0] + places[1]) * 0.5F; }
  bool is_on_dark() const {
    return std::ranges::none_of(surfaces, [](const FirstSurface& own) {
      return is_subject(own) && max_component(own.albedo) >= kDarkAlbedo;
    });
  }
};

/// For one tile.
class EdgeFinder {
 public:
  EdgeFinder(const View& view, SurfaceProbe& probe, Pixel corner) : view_(view) {
    const std::span<const FirstSurface> centres = probe.look_at_tile(corner);
    const auto place_of = [&](int i) {
      const Pixel pixel{corner.x + i % kSide, corner.y + i / kSide};
      return Vec2f{static_cast<float>(pixel.x) + 0.5F, static_cast<float>(pixel.y) + 0.5F};
    };
    const auto compare = [&](int one, int other, uint32_t& number) {
      if (break_between(centres[one], centres[other], view) < 1) return;
      number = static_cast<uint32_t>(crossings_.size());
      crossings_.push_back({{place_of(one), place_of(other)}, {centres[one], centres[other]}});
    };
    for (int i = 0; i < kSide * kSide; ++i) {
      if (i % kSide + 1 < kSide) compare(i, i + 1, to_right_[i]);
      if (i / kSide + 1 < kSide) compare(i, i + kSide, below_[i]);
    }
    for (int i = 0; i < kBisections && !crossings_.empty(); ++i) bisect(probe);
  }

  std::vector<Segment> segments() const {
    std::vector<Segment> all;
    for (int y = 0; y + 1 < kSide && !crossings_.empty(); ++y) {
      for (int i = y * kSide; i + 1 < (y + 1) * kSide; ++i)
        join({to_right_[i], below_[i], to_right_[i + kSide], below_[i + 1]}, all);
    }
    return all;
  }

 private:
  void bisect(SurfaceProbe& probe) {
    std::vector<Vec2f> middles(crossings_.size());
    std::ranges::transform(crossings_, middles.begin(), &Crossing::middle);
    const std::span<const FirstSurface> found = probe.look_at(middles);
    for (size_t i = 0; i < middles.size(); ++i) {
      auto& [places, surfaces] = crossings_[i];
      const size_t moved =
          break_between(surfaces[0], found[i], view_) >= break_between(found[i], surfaces[1], view_) ? 1 : 0;
      places[moved] = middles[i];
      surfaces[moved] = found[i];
    }
  }

  /// The crossings on the four sides of a square meet in their middle.
  void join(const std::array<uint32_t, 4>& sides, std::vector<Segment>& segments) const {
    const size_t first = segments.size();
    Vec2f sum{};
    for (const uint32_t number : sides) {
      if (number == kNone) continue;
      const Crossing& crossing = crossings_[number];
      if (break_between(crossing.surfaces[0], crossing.surfaces[1], view_) < 1) continue;
      segments.push_back({crossing.middle(), {}, crossing.is_on_dark()});
      sum = sum + crossing.middle();
    }
    const std::span<Segment> own = std::span(segments).subspan(first);
    for (Segment& segment : own) segment.to = sum * (1 / static_cast<float>(own.size()));
  }

  const View& view_;
  std::vector<Crossing> crossings_;
  /// For each centre: the crossing between it and that neighbour, or kNone.
  std::vector<uint32_t> to_right_ = std::vector<uint32_t>(size_t{kSide} * kSide, kNone), below_ = to_right_;
};

/// How much of a pixel each ink covers.
struct Coverage {
  float dark = 0, light = 0;
};

void stroke(const Segment& segment, float radius, Image<Coverage>& inked) {
  const Vec3f along{segment.to.x - segment.from.x, segment.to.y - segment.from.y, 0};
  const auto first = [&](float a, float b) { return std::max(static_cast<int>(std::min(a, b) - radius), 0); };
  const auto last = [&](float a, float b, int count) {
    return std::min(static_cast<int>(std::max(a, b) + radius), count - 1);
  };
  const auto& [from, to, is_on_dark] = segment;
  for (int y = first(from.y, to.y); y <= last(from.y, to.y, inked.size.height); ++y) {
    for (int x = first(from.x, to.x); x <= last(from.x, to.x, inked.size.width); ++x) {
      const Vec3f place{static_cast<float>(x) + 0.5F - from.x, static_cast<float>(y) + 0.5F - from.y, 0};
      const float share = std::clamp(dot(place, along) / std::max(dot(along, along), 0x1p-20F), 0.0F, 1.0F);
      float& covered = is_on_dark ? inked.at(x, y).light : inked.at(x, y).dark;
      covered = std::max(covered, std::min(radius + 0.5F - length(place - along * share), 1.0F));
    }
  }
}

/// Mixed roughly as a display shows them, or a line would look thinner where it straddles two pixels.
Rgba under_ink(const Rgba& pixel, Color ink, float coverage) {
  if (coverage == 0) return pixel;
  const auto shown = [](Color linear) {
    const Color own = min(max(linear, Color{}), Color::all(1));
    return Color{std::sqrt(own.x), std::sqrt(own.y), std::sqrt(own.z)};
  };
  const float alpha = mix(pixel.alpha, 1.0F, coverage);
  const Color mixed =
      mix(shown(pixel.alpha > 0 ? pixel.color / pixel.alpha : ink), shown(ink), coverage / alpha);
  return {mixed * mixed * alpha, alpha};
}

}  // namespace

void draw_edge_lines(const RenderContext& context, Picture& picture) {
  constexpr float kThinnest = 1.1F, kShareOfPicture = 1.3F / 720;
  const Size size = picture.subject.size;
  const float width =
      std::max(kThinnest, kShareOfPicture * static_cast<float>(std::min(size.width, size.height)));
  Image<Coverage> inked(size);
  std::mutex inking;
  for_each_tile(context, 1, /*cuts_alpha=*/true, [&](SurfaceProbe& probe, Pixel corner) {
    const std::vector<Segment> segments = EdgeFinder(context.view, probe, corner).segments();
    const std::lock_guard lock(inking);
    for (const Segment& segment : segments) stroke(segment, width / 2, inked);
  });
  parallel_for(inked.pixels.size(), 1 << 14, [&](size_t i) {
    Rgba& pixel = picture.subject.pixels[i];
    pixel = under_ink(under_ink(pixel, kLightLine, inked.pixels[i].light), kDarkLine, inked.pixels[i].dark);
  });
}

}  // namespace raywright
