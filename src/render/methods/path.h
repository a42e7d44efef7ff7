// Path tracing (Kajiya 1986). Each vertex samples each family of lights and its material, and these are
// weighed by multiple importance sampling (Veach and Guibas 1995).
#pragma once

#include "render/shadow_queue.h"
#include "render/walk.h"

namespace raywright {

/// Light that has bounced already, known beforehand: from photons or from patches. Where it is known, paths
/// go on only for what a matte surface would not reflect.
class StoredLight {
 public:
  StoredLight() = default;
  StoredLight(const StoredLight&) = delete;
  StoredLight& operator=(const StoredLight&) = delete;
  virtual ~StoredLight() = default;

  /// What the BSDF's matte part reflects of the light that has bounced from once to `bounces` times; nothing
  /// if that is not known here.
  virtual std::optional<Color> reflected(const Walker& path, const Vertex& vertex, const Bsdf& bsdf,
                                         int bounces) = 0;

  /// The same, of only the light that has come by way of mirrors and glass alone. If this is known, a path's
  /// first matte surface takes it, and the rest from the next such surface, where blotches do not show
  /// (Jensen 1996).
  virtual std::optional<Color> caustics(const Vertex& /*vertex*/, const Bsdf& /*bsdf*/, int /*bounces*/) {
    return std::nullopt;
  }
};

struct Guide;
class PlainShader;
struct LaneSet;
/// Null if this processor has none.
const LaneSet* best_lane_set();

/// A light that is sampled more densely than this, for each steradian, is small enough to pass glass.
inline constexpr float kSmallLight = 100;

/// What a surface sends on of a sample of a light, weighed against finding that by scattering.
template <typename F>
Vec3<F> weighed(const IncomingLightOf<F>& incoming, const ResponseOf<F>& response) {
  return response.value * incoming.radiance *
         pick(incoming.density == kInfinity, F(1),
              mis_weight(incoming.density, response.density) / incoming.density);
}

struct PathOptions {
  int bounces;
  bool raw;
  float exposure;
  /// Lets small lights shine straight through glass, behind which paths would seldom or never find them.
  bool lights_pass_glass;
  /// For rays that gather light and are not the eye's: they are scattered, and ignore the glow of what they
  /// first hit.
  bool gathers = false;
  const Guide* guide = nullptr;
  /// Without this, paths go one at a time, and are not guided.
  const LaneSet* lanes = best_lane_set();

  /// Unless the picture is raw, light that has `bounced` is held down. That stops fireflies.
  template <typename F>
  Vec3<F> limited(Vec3<F> light, Like<bool, F> bounced) const {
    constexpr float kBrightest = 12;
    const F brightness = max_component(light) * exposure;
    const auto too_bright = bounced && brightness > kBrightest;
    return raw || !any(too_bright) ? light : light * pick(too_bright, kBrightest / brightness, F(1));
  }

  static PathOptions of(const RenderSettings& settings) {
    return {settings.bounces, settings.raw, settings.exposure, !settings.raw};
  }
};

class PathTracer final : public Shader {
 public:
  struct Path : Walker {
    /// How much of it counts once it has seen whether its next surface glows.
    Color share = Color::all(1);
    /// How much a light counts that it finds behind mirrors and glass, and the bounce after which that holds.
    Color caustic_share = Color::all(1);
    uint16_t caustics_taken_at = 0;
    /// Whether it has met only sharp surfaces.
    bool sharp_so_far = true;
    /// Whether it has met only mirrors, so that the denoiser's guides are still to be taken. Behind glass
    /// chance would pick them, and the denoiser would keep that noise as detail.
    bool guides = true;
    /// Whether the lights that pass glass were sampled at a vertex with only glass since, where that was, and
    /// whether the path has crossed any glass since. If it has, it must not count those lights again.
    bool lit_through_glass = false, behind_glass = false;
    Vec3f lit_at{};

    /// Whether its past asks for no special care.
    bool is_plain() const { return medium == nullptr && !behind_glass; }
    Color share_behind_sharp() const { return bounces > caustics_taken_at ? caustic_share : Color::all(1); }
  };

  PathTracer(Tracing& tracing, const PathOptions& options, std::unique_ptr<StoredLight> stored = nullptr);

  PathTracer(const PathTracer&) = delete;
  PathTracer& operator=(const PathTracer&) = delete;
  ~PathTracer() override;

  void shade(const CameraRays& camera, std::span<Sample> samples) override;

  // For the Walk.
  void step_together(std::span<Path> paths, std::span<const Ray> rays, std::span<const Hit> hits,
                     const std::function<void(size_t)>& alone);
  void at_surface(Path& path, const Ray& ray, const Vertex& vertex);
  void passing(Path& path, const Vertex& vertex);
  void in_medium(Path& path, Vec3f place);
  void escaped(const Path& path, const Ray& ray);

  // For the PlainShader too.
  const World& world() const { return world_; }
  const PathOptions& options() const { return options_; }
  Walk<PathTracer, Path>& walk() { return walk_; }

  /// At each surface up to the second.
  void note_seen(const Path& path, const Ray& ray, const WorldMaterial& material) {
    Sample& sample = samples_[path.slot];
    if (sample.seen == Sample::Seen::kBackground) {
      sample.seen = material.catches_shadows ? Sample::Seen::kShadowCatcher : Sample::Seen::kSubject;
    } else if (sample.seen == Sample::Seen::kShadowCatcher && path.bounces == 1) {
      sample.unshadowed += environment_light(path, ray);
    }
  }

  void set_guides(const Path& path, Color albedo, Vec3f normal) {
    samples_[path.slot].albedo = albedo;
    samples_[path.slot].normal = normal;
  }

  void queue_light(const Path& path, const Ray& ray, Color light, const WorldMaterial* medium,
                   bool passes_glass) {
    if (path.bounces == 0) samples_[path.slot].unshadowed += light;
    shadows_.add(ray, {light, path.slot, medium, passes_glass});
  }

  void add_sky(const Path& path, Color light) {
    Sample& sample = samples_[path.slot];
    if (sample.seen == Sample::Seen::kBackground) return;
    add_found(path, light);
    if (path.guides) sample.albedo = min(light, Color::all(1));
  }

 private:
  /// Calls `use(light, target)` with one sample of each family of lights. Only a lamp has a target.
  template <typename Use>
  void sample_lights(const Path& path, Vec3f from, const Use& use) const;
  void light_surface(Path& path, const Vertex& vertex, const Bsdf& bsdf);
  void take_stored_light(Path& path, const Vertex& vertex, const Bsdf& bsdf, const Scatter& scatter);
  Color environment_light(const Path& path, const Ray& ray) const;
  Color emitted_light(const Path& path, const Ray& ray, const SurfacePoint& surface) const;
  Color limited(Color light, int bounces) const { return options_.limited(light, bounces > 1); }

  void add_found(const Path& path, Color light) {
    Sample& sample = samples_[path.slot];
    sample.light += limited(light, options_.gathers    ? path.bounces + 1
                                   : path.sharp_so_far ? 0
                                                       : path.bounces);
    if (path.bounces == 1) sample.unshadowed += light;
  }

  const World& world_;
  PathOptions options_;
  std::unique_ptr<StoredLight> stored_;
  Walk<PathTracer, Path> walk_;
  ShadowQueue shadows_;
  std::span<Sample> samples_;
  std::unique_ptr<PlainShader> plain_;
  /// The paths that it has left.
  std::vector<uint32_t> rest_;
};

}  // namespace raywright
