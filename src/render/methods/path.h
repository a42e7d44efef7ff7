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

struct PathOptions {
  int bounces;
  bool raw;
  float exposure;
  /// Lets small lights shine straight through glass, behind which paths would seldom or never find them.
  bool lights_pass_glass;
  /// For rays that gather light and are not the eye's: they are scattered, and ignore the glow of what they
  /// first hit.
  bool gathers = false;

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

    Color share_behind_sharp() const { return bounces > caustics_taken_at ? caustic_share : Color::all(1); }
  };

  PathTracer(Tracing& tracing, const PathOptions& options, std::unique_ptr<StoredLight> stored = nullptr);

  void shade(const CameraRays& camera, std::span<Sample> samples) override;

  void at_surface(Path& path, const Ray& ray, const Vertex& vertex);
  void in_medium(Path& path, Vec3f place);
  void escaped(const Path& path, const Ray& ray);

 private:
  /// Calls `use(light, target)` with one sample of each family of lights. Only a lamp has a target.
  template <typename Use>
  void sample_lights(const Path& path, Vec3f from, const Use& use) const;
  void light_surface(Path& path, const Vertex& vertex, const Bsdf& bsdf);
  void take_stored_light(Path& path, const Vertex& vertex, const Bsdf& bsdf, const Scatter& scatter);
  Color environment_light(const Path& path, const Ray& ray) const;
  Color emitted_light(const Path& path, const Ray& ray, const SurfacePoint& surface) const;
  Color limited(Color light, int bounces) const;
  void add_found(const Path& path, Color light);

  const World& world_;
  PathOptions options_;
  std::unique_ptr<StoredLight> stored_;
  Walk<PathTracer, Path> walk_;
  ShadowQueue shadows_;
  std::span<Sample> samples_;
};

}  // namespace raywright
