#include "compile/emitters.h"

#include "compile/motion.h"
#include "kernel/light/shape_emitter.h"

namespace raywright {
namespace {

using EmitterBound = EmitterList::Bound;

EmitterBound merged(const EmitterBound& a, const EmitterBound& b) {
  if (b.spread > a.spread) return merged(b, a);
  EmitterBound both = a;
  both.box.extend(b.box);
  both.intensity += b.intensity;
  both.reach = std::max(a.reach, b.reach);
  if (a.spread >= kPi) return both;
  const Vec3f sideways = b.axis - a.axis * dot(a.axis, b.axis);
  const float between = std::atan2(length(sideways), dot(a.axis, b.axis));
  if (between + b.spread <= a.spread) return both;
  both.spread = length(sideways) > 0 ? std::min((a.spread + between + b.spread) / 2, kPi) : kPi;
  const float turn = both.spread - a.spread;
  if (both.spread < kPi)
    both.axis = normalize(a.axis * std::cos(turn) + normalize(sideways) * std::sin(turn));
  return both;
}

/// Bright clusters should be small and should face one way.
float cost_of(const EmitterBound& bound) {
  const float solid_angle = 1 - std::cos(std::min(bound.spread + bound.reach, kPi));
  return bound.intensity * solid_angle * dot(bound.box.size(), bound.box.size());
}

struct LightBvhBuilder {
  std::vector<EmitterNode>& nodes;
  std::span<uint32_t> leaves;

  EmitterBound build(std::span<EmitterBound> emitters) {
    const auto node = static_cast<uint32_t>(nodes.size());
    nodes.push_back({{}, kNone, emitters.front().emitter});
    EmitterBound all = emitters.front();
    if (emitters.size() == 1) {
      leaves[all.emitter] = node;
    } else {
      const size_t middle = split(emitters);
      const EmitterBound first = build(emitters.first(middle));
      nodes[node].second_child = static_cast<uint32_t>(nodes.size());
      all = merged(first, build(emitters.subspan(middle)));
    }
    // A little slack, so that rounding never hides an emitter from a point that it reaches.
    constexpr float kAngleSlack = 0x1p-9F;
    const float spread = all.spread + kAngleSlack;
    nodes[node].cluster = {all.box.center(),
                           length(all.box.size()) / 2,
                           all.axis,
                           spread < kPi ? Vec2f{std::cos(spread), std::sin(spread)} : Vec2f{-1, 0},
                           std::cos(all.reach),
                           all.intensity};
    return all;
  }

  /// Along the longest axis, between whichever eighths of the emitters costs least. That keeps the tree
  /// shallow.
  static size_t split(std::span<EmitterBound> emitters) {
    Bounds3f centers;
    for (const EmitterBound& emitter : emitters) centers.extend(emitter.box.center());
    const int axis = max_axis(centers.size());
    std::ranges::stable_sort(emitters, {},
                             [&](const EmitterBound& emitter) { return emitter.box.center()[axis]; });
    const size_t count = std::min<size_t>(emitters.size(), 8);
    const auto start = [&](size_t share) { return share * emitters.size() / count; };
    const auto all_of = [](std::span<const EmitterBound> some) {
      EmitterBound all = some.front();
      for (const EmitterBound& emitter : some.subspan(1)) all = merged(all, emitter);
      return all;
    };
    std::vector<EmitterBound> shares;
    for (size_t i = 0; i < count; ++i)
      shares.push_back(all_of(emitters.subspan(start(i), start(i + 1) - start(i))));
    const auto cost_at = [&](size_t i) {
      return cost_of(all_of(std::span(shares).first(i))) + cost_of(all_of(std::span(shares).subspan(i)));
    };
    size_t best = count / 2;
    float least = cost_at(best);
    for (size_t i = 1; i < count; ++i) {
      const float cost = cost_at(i);
      if (cost < least) std::tie(best, least) = std::pair(i, cost);
    }
    return start(best);
  }
};

/// Of the three faces at a corner of the box that has these edges.
Vec3d face_areas(const Transform& edges) {
  const Transform faces = edges.cofactors();
  return {length(faces.x), length(faces.y), length(faces.z)};
}

}  // namespace

uint32_t EmitterList::add(const Emitter& emitter, Bound bound) {
  if (!(bound.intensity > 0)) return kNone;
  bound.emitter = static_cast<uint32_t>(emitters_.size());
  emitters_.push_back(emitter);
  bounds_.push_back(bound);
  return bound.emitter;
}

uint32_t EmitterList::add(TriangleEmitter emitter, const WorldMaterial& material) {
  if (material.is_unlit) return kNone;
  Bounds3f box;
  for (const Vec3f corner : emitter.corners) box.extend(corner);
  const auto& [a, b, c] = emitter.corners;
  const Vec3d normal = cross(to_double(b) - to_double(a), to_double(c) - to_double(a));
  emitter.normal = to_float(normalize(normal));
  emitter.area = static_cast<float>(length(normal) / 2);
  return add(emitter, {box, emitter.normal, material.two_sided_emission ? kPi : 0, kPi / 2,
                       material.brightness * emitter.area});
}

uint32_t EmitterList::add_shape(uint32_t number, const PlacedShape& shape, const Bounds3d& box,
                                const WorldMaterial& material) {
  const Transform to_world = shape.to_object.inverse();
  Bound bound{round_outwards(to_world.bounds(box)), {0, 1, 0}, kPi, kPi / 2, material.brightness};
  if (std::holds_alternative<Sphere>(shape.primitive) && keeps_spheres(to_world)) {
    const auto radius = static_cast<float>(length(to_world.x));
    bound.intensity *= kPi * square(radius);
    return add(ShapeEmitter{number, radius, to_float(to_world.origin), {}}, bound);
  }

  // The margin gives a flat shape's box a volume, and keeps the shape's own points inside.
  constexpr double kMarginShare = 0x1p-12;
  const Vec3d margin = Vec3d::all(kMarginShare * max_component(box.size()));
  const Transform cube =
      to_world * Transform::translation(box.lower - margin) * Transform::scaling(box.size() + margin * 2.0);
  bound.intensity *= static_cast<float>(max_component(face_areas(cube)));
  const auto* sector = std::get_if<Sector>(&shape.primitive);
  const bool disk = std::holds_alternative<Disk>(shape.primitive) ||
                    (sector != nullptr && sector->of == Sector::Of::kDisk && !sector->is_reversed);
  if ((disk || std::holds_alternative<Quad>(shape.primitive)) && !material.two_sided_emission) {
    bound.axis = to_float(normalize(shape.to_object.transposed(disk ? Vec3d{0, 1, 0} : Vec3d{0, 0, 1})));
    bound.spread = 0;
  }
  return add(
      ShapeEmitter{number, 0, to_float(cube.origin), {to_float(cube.x), to_float(cube.y), to_float(cube.z)}},
      bound);
}

uint32_t EmitterList::add_instance(uint32_t number, const Transform& to_world, const Motion& motion,
                                   const Tree& tree) {
  if (tree.root == kNone) return kNone;
  Bound bound = tree.bound;
  const Bounds3d box{to_double(bound.box.lower), to_double(bound.box.upper)};
  bound.box = round_outwards(swept_bounds(to_world.bounds(box), motion.keys));
  if (keeps_spheres(to_world) && motion.keys.empty()) {
    bound.axis = to_float(normalize(to_world.vector(to_double(bound.axis))));
  } else {
    bound.spread = kPi;
  }
  // It grows about as its box does. It may not come to nothing, as what is inside counts on its number.
  const auto area_of = [](const Transform& edges) { return dot(face_areas(edges), Vec3d::all(1)); };
  const Transform edges = Transform::scaling(box.size());
  bound.intensity =
      std::max(std::numeric_limits<float>::min(),
               static_cast<float>(bound.intensity * area_of(to_world * edges) / area_of(edges)));
  return add(InstanceEmitter{number, tree.root}, bound);
}

void EmitterList::add(std::span<const Light> lights, const Transform& to_world) {
  for (const Light& light : lights) {
    if (const auto* sun = std::get_if<Sun>(&light)) {
      const auto depth = static_cast<float>(2 * square(std::sin(radians(sun->angle / 4))));
      suns_.push_back({Frame<float>::around(to_float(-normalize(sun->direction))), sun->irradiance, depth});
      continue;
    }
    const auto& point = std::get<PointLight>(light);
    const bool spot = point.angle < 180;
    const auto cosine = [&](double degrees) {
      return spot ? static_cast<float>(std::cos(radians(degrees))) : PointEmitter::kAllRound;
    };
    const PointEmitter emitter{to_float(to_world.point(point.position)),
                               point.intensity,
                               to_float(normalize(point.direction)),
                               cosine(point.angle * (1 - point.softness)),
                               cosine(point.angle),
                               to_float(point.falloff),
                               static_cast<float>(1 / point.range),
                               point.fades_evenly ? 1.0F : 0.0F};
    add(emitter, {{emitter.position, emitter.position},
                  emitter.axis,
                  spot ? 0 : kPi,
                  static_cast<float>(radians(point.angle)),
                  luminance(point.intensity)});
  }
}

EmitterList::Tree EmitterList::build_tree() {
  if (bounds_.empty()) return {};
  leaves_.resize(emitters_.size());
  const Tree tree{static_cast<uint32_t>(nodes_.size()), LightBvhBuilder{nodes_, leaves_}.build(bounds_)};
  bounds_ = {};
  return tree;
}

LightBvh EmitterList::take_trees(Storage& storage) {
  return {storage.keep(std::move(emitters_)), storage.keep(std::move(nodes_)),
          storage.keep(std::move(leaves_))};
}

void EmitterList::finish(World& world, Storage& storage) {
  build_tree();
  world.emitters = take_trees(storage);
  if (suns_.empty()) return;
  std::vector<float> weights(suns_.size());
  std::ranges::transform(suns_, weights.begin(),
                         [](const SunLight& sun) { return luminance(sun.irradiance); });
  std::vector<TableCell> table(suns_.size() + 1);
  fill_table(weights, table);
  world.suns = {storage.keep(std::move(suns_)), storage.keep(std::move(table))};
}

}  // namespace raywright
