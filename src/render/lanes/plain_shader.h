// Path tracing at plain surfaces. Paths wait in groups, by their kind of material, until they fill a
// register.
#pragma once

#include <utility>

#include "render/guide.h"
#include "render/lanes/lanes.h"
#include "render/lanes/lights.h"

namespace raywright::RW_ISA {

class WideShader final : public PlainShader {
 public:
  static std::unique_ptr<PlainShader> make(PathTracer& tracer) {
    return std::make_unique<WideShader>(tracer);
  }

  explicit WideShader(PathTracer& tracer)
      : tracer_(tracer), world_(tracer.world()), options_(tracer.options()) {}

  void take(std::span<Path> paths, std::span<const Ray> rays, std::span<const Hit> hits,
            std::vector<uint32_t>& rest) override {
    constexpr size_t kLookAhead = 8;
    for (uint32_t i = 0; i < paths.size(); ++i) {
      if (i + kLookAhead < hits.size()) prefetch_normals(hits[i + kLookAhead]);
      const bool taken =
          hits[i].found() ? take_triangle(paths[i], rays[i], hits[i]) : take_escape(paths[i], rays[i]);
      if (!taken) rest.push_back(i);
    }
  }

  void take(Path& path, const Ray& ray, const Vertex& vertex) override {
    const SurfacePoint& surface = vertex.surface;
    Group& group = group_for(*surface.material);
    set_lane(group.surfaces, group.count,
             BareSurface<float>{surface.position, surface.clearance, surface.normal,
                                vertex.frame.z * vertex.side, surface.sag});
    group.on_triangle.lanes[group.count] = 0;
    join(group, path, ray, vertex.color,
         vertex.surface.material->maps != nullptr ? gloss_of(vertex.values()) : surface.material->gloss);
  }

  void flush() override {
    for (Group& group : groups_) shade(group);
    light_escapes();
  }

 private:
  /// A lane whose colour depends on where its triangle is met.
  struct Paint {
    const Part* part;
    uint32_t triangle;
    int lane;
  };

  struct Group {
    std::array<Path*, kLanes> paths{};
    int count = 0;
    Vectors origin{}, direction{}, throughput{}, color{};
    SamplerOf<Floats> sampler;
    Words bounces = 0, steps = 0;
    Floats steering = 1;
    GlossOf<Floats> gloss{};
    /// Each lane has either a triangle or a surface.
    Mask on_triangle = false;
    std::array<Vectors, 3> corners{};
    Vectors normal{};
    std::array<Words, 3> corner_normals{};
    BareSurface<Floats> surfaces{};
    std::array<Paint, kLanes> paints{};
    int paint_count = 0;
  };

  /// What a group's lanes have in common once their surfaces are known.
  struct Vertices {
    Mask lanes;
    BareSurface<Floats> surface;
    Floats side;
    Frame<Floats> frame;
  };

  struct Escapes {
    std::array<Path*, kLanes> paths{};
    int count = 0;
    Vectors direction{};
    Floats density = 0;
  };

  Group& group_for(const WorldMaterial& material) {
    return groups_[material.kind == Material::Kind::kDiffuse ? 0 : 1];
  }

  static bool is_bare_triangle(const Hit& hit) {
    return hit.leaf.kind() == NodeRef::kTriangles && hit.instance == kNone;
  }

  void prefetch_normals(const Hit& hit) const {
    if (is_bare_triangle(hit)) __builtin_prefetch(&world_.geometry.leaf(hit.leaf).triangle);
  }

  [[gnu::flatten]] bool take_triangle(Path& path, const Ray& ray, const Hit& hit) {
    if (!is_bare_triangle(hit) || !path.is_plain()) return false;
    const TriangleLeaf& leaf = world_.geometry.leaf(hit.leaf);
    const Part& part = world_.parts[leaf.part[hit.lane]];
    const uint32_t triangle = leaf.triangle[hit.lane];
    const WorldMaterial& material = world_.materials[world_.material_slots[part.slot_of(triangle)]];
    if (!material.is_plain || (material.mapped_slots & ~(1U << kColorMap)) != 0) return false;
    if (path.bounces == options_.bounces) return path.bounces > 1 && !path.guides;
    if (path.bounces <= 1) tracer_.note_seen(path, ray, material);
    Group& group = group_for(material);
    set_lane(group.corners, group.count, leaf.corners_at(hit.lane));
    set_lane(group.normal, group.count, leaf.normal_at(hit.lane));
    set_lane(group.corner_normals, group.count,
             part.normals.empty() ? std::array<uint32_t, 3>{} : part.normals[triangle]);
    group.on_triangle.lanes[group.count] = -1;
    if (material.maps != nullptr || !part.colors.empty())
      group.paints[group.paint_count++] = {&part, triangle, group.count};
    join(group, path, ray, material.color, material.gloss);
    return true;
  }

  void join(Group& group, Path& path, const Ray& ray, Color color, const GlossOf<float>& gloss) {
    const int lane = group.count++;
    group.paths[lane] = &path;
    set_lane(group.origin, lane, ray.origin);
    set_lane(group.direction, lane, ray.direction);
    set_lane(group.throughput, lane, path.throughput);
    set_lane(group.steering, lane, path.steering);
    set_lane(group.color, lane, color);
    set_lane(group.sampler, lane, path.sampler);
    set_lane(group.bounces, lane, uint32_t{path.bounces});
    set_lane(group.steps, lane, uint32_t{path.steps});
    if (&group != groups_.data()) set_lane(group.gloss, lane, gloss);
    if (group.count == kLanes) shade(group);
  }

  [[gnu::noinline]] void shade(Group& group) {
    if (group.count == 0) return;
    const Vertices at = vertices_of(group);
    if (&group == groups_.data()) {
      shade(group, at, DiffuseBsdfOf<Floats>{group.color});
    } else {
      shade(group, at, glossy_bsdf(group, at));
    }
    group.count = 0;
  }

  [[gnu::flatten]] Vertices vertices_of(Group& group) const {
    Vertices at{lane_numbers() < group.count, group.surfaces, {}, {}};
    if (any(group.on_triangle)) {
      BareSurface<Floats> surface{};
      const TrianglePlace<Floats> place(group.corners, to_double(group.origin), to_double(group.direction));
      place.shade_flat(group.normal, surface);
      place.shade_smooth(group.corner_normals, surface);
      at.surface = pick(group.on_triangle, surface, at.surface);
      if (group.paint_count > 0) paint(group, place.weights);
    }
    if (options_.raw) at.surface.sag = 0;
    at.side = copysign(1, -dot(group.direction, at.surface.normal));
    at.frame = Frame<Floats>::around(
        facing_normal(at.surface.normal * at.side, at.surface.shading_normal * at.side, -group.direction));
    return at;
  }

  [[gnu::flatten, gnu::noinline]] void paint(Group& group, const Vectors& weights) const {
    SurfacePoint surface;
    for (const auto& [part, triangle, lane] :
         std::span(group.paints).first(std::exchange(group.paint_count, 0))) {
      surface.tint = Color::all(1);
      read_attributes(world_, *part, triangle, lane_of<Vec3f>(weights, lane), surface);
      const Color color = surface.material->color * surface.tint;
      set_lane(group.color, lane,
               surface.material->maps != nullptr ? color * surface.read(world_, kColorMap).color : color);
    }
  }

  [[gnu::flatten]] PbrBsdfOf<Floats> glossy_bsdf(const Group& group, const Vertices& at) const {
    return {world_.tables->ggx_albedo, local_outwards(at.frame, group.direction), group.gloss, group.color};
  }

  static Words dimension(const Group& group, Walker::Dimension which) {
    return Walker::dimension(group.steps, which);
  }

  template <typename Bsdf>
  void shade(const Group& group, const Vertices& at, const Bsdf& bsdf) {
    const Mask lit = at.lanes && !bsdf.sharp();
    const auto numbers = [&](Walker::Dimension which) { return pair_of(group, which); };
    if (world_.environment.sampled())
      light(group, at, bsdf, lit, sample_environment(world_.environment, numbers(Walker::kEnvironment)),
            nullptr);
    if (!world_.suns.lights.empty()) {
      light(group, at, bsdf, lit,
            lane_by_lane(lit, numbers(Walker::kSun), [&](Vec2f u) { return world_.suns.sample(u); }),
            nullptr);
    }
    if (!world_.lamps.lamps.empty()) {
      const Vectors from = at.surface.position + at.surface.normal * (at.side * at.surface.clearance);
      const LampSampleOf<Floats> lamp = LampSampler::sample(
          world_, lit, from, number_of(group, Walker::kLampChoice), numbers(Walker::kLamp));
      light(group, at, bsdf, lit, lamp.light, &lamp.target);
    }
    scatter(group, at, bsdf);
  }

  [[gnu::flatten, gnu::noinline]] static Vec2<Floats> pair_of(const Group& group, Walker::Dimension which) {
    return group.sampler.pair(dimension(group, which));
  }
  [[gnu::flatten, gnu::noinline]] static Floats number_of(const Group& group, Walker::Dimension which) {
    return group.sampler.number(dimension(group, which));
  }

  template <typename Bsdf>
  [[gnu::flatten, gnu::noinline]] void light(const Group& group, const Vertices& at, const Bsdf& bsdf,
                                             Mask lanes, const Lights& incoming, const Vectors* target) {
    const Vectors in = at.frame.to_local(incoming.direction);
    const Vectors light =
        options_.limited(group.throughput * weighed(incoming, bsdf.respond(in)), group.bounces > 0);
    RayOf<Floats> ray{leaving_point(at.surface, at.side, in.z), kInfinity, incoming.direction};
    if (target != nullptr) ray = {ray.origin, 1, *target - ray.origin};
    const unsigned small = (incoming.density >= kSmallLight && Mask(options_.lights_pass_glass)).bits();
    for_each_lane(lanes && incoming.density > 0 && max_component(light) > 0, [&](int lane) {
      tracer_.queue_light(*group.paths[lane], lane_of<Ray>(ray, lane), lane_of<Color>(light, lane), nullptr,
                          (small >> lane & 1) != 0);
    });
  }

  template <typename Bsdf>
  [[gnu::flatten, gnu::noinline]] void scatter(const Group& group, const Vertices& at, const Bsdf& bsdf) {
    const unsigned sharp = bsdf.sharp().bits();
    const Vectors albedo = min(group.throughput * group.color, Vectors::all(1));
    unsigned spared = 0;
    for_each_lane(at.lanes, [&](int lane) {
      Path& path = *group.paths[lane];
      const bool is_sharp = (sharp >> lane & 1) != 0;
      if (path.guides)
        tracer_.set_guides(path, lane_of<Color>(albedo, lane), lane_of<Vec3f>(at.frame.z, lane));
      path.guides = path.guides && is_sharp;
      path.sharp_so_far = path.sharp_so_far && is_sharp;
      path.lit_through_glass = options_.lights_pass_glass && !is_sharp;
      spared |= static_cast<unsigned>(path.sharp_so_far) << lane;
    });

    Vec2<Floats> u = pair_of(group, Walker::kScatter);
    const bool guided = options_.guide != nullptr && std::is_same_v<Bsdf, DiffuseBsdfOf<Floats>>;
    // Lights are still weighed against the material's own density, which is as valid as any.
    const Floats warp = guided ? options_.guide->warp(at.surface.position, at.frame.z, u) : 1;
    const ScatterOf<Floats> scattered = bsdf.sample(u);
    const RayOf<Floats> ray{leaving_point(at.surface, at.side, scattered.in.z), kInfinity,
                            at.frame.to_world(scattered.in)};
    Vectors throughput = group.throughput * scattered.weight * (1 / warp);
    const Floats steering = group.steering * warp;
    const Floats worth = max_component(throughput) * steering;
    const Mask gambles = group.bounces + 1 > kBouncesBeforeRoulette &&
                         (Words(spared) & Words(1U << lane_numbers().lanes)) == 0;
    Mask goes_on = at.lanes && worth > 0 && worth < kInfinity && group.steps < kMostSteps;
    if (any(gambles)) {
      const Floats survival = pick(gambles, tracer_.walk().chance_to_survive(worth), Floats(1));
      goes_on = goes_on && number_of(group, Walker::kRoulette) < survival;
      throughput *= 1 / survival;
    }
    for_each_lane(goes_on, [&](int lane) {
      Path& path = tracer_.walk().add(*group.paths[lane], lane_of<Ray>(ray, lane));
      get_lane(throughput, lane, path.throughput);
      get_lane(steering, lane, path.steering);
      get_lane(scattered.density, lane, path.density);
      get_lane(ray.origin, lane, path.last_place);
      get_lane(ray.origin, lane, path.lit_at);
      ++path.bounces;
      ++path.steps;
    });
  }

  bool take_escape(Path& path, const Ray& ray) {
    if (path.bounces == 0 && path.steps == 0) return true;
    if (!path.is_plain() || !world_.suns.lights.empty()) return false;
    const int lane = escapes_.count++;
    escapes_.paths[lane] = &path;
    set_lane(escapes_.direction, lane, ray.direction);
    set_lane(escapes_.density, lane, path.density);
    if (escapes_.count == kLanes) light_escapes();
    return true;
  }

  [[gnu::flatten, gnu::noinline]] void light_escapes() {
    const Lights sky = world_.environment.along(escapes_.direction);
    const Vectors light = sky.radiance * mis_weight(escapes_.density, sky.density);
    for (int lane = 0; lane < escapes_.count; ++lane) {
      const Path& path = *escapes_.paths[lane];
      tracer_.add_sky(path, path.throughput * lane_of<Color>(light, lane));
    }
    escapes_.count = 0;
  }

  PathTracer& tracer_;
  const World& world_;
  const PathOptions options_;
  /// Diffuse, and glossy.
  std::array<Group, 2> groups_;
  Escapes escapes_;
};

}  // namespace raywright::RW_ISA
