#include <gtest/gtest.h>

#include "base/parallel.h"
#include "math/random.h"
#include "render/integrators/raster/strip.h"
#include "support/rendering.h"
#include "support/shapes.h"

namespace raywright {
namespace {

constexpr Size kRasterSize{96, 64};
constexpr std::array kRasterisers{MethodKind::kZBuffer, MethodKind::kScanline};

Image<Rgba> drawn_by(MethodKind method, const Scene& scene, Pass pass = Pass::kPicture, int samples = 1) {
  return render_scene(scene, {.size = kRasterSize, .method = method, .pass = pass, .samples = samples})
      .subject;
}

/// The share of pixels at which no channel differs by more than `absolute` plus `relative` of its value.
double share_alike(const Image<Rgba>& image, const Image<Rgba>& expected, float relative,
                   float absolute = 0) {
  double alike = 0;
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    const Color value = expected.pixels[i].color;
    alike += static_cast<double>(max_component(abs(image.pixels[i].color - value) - abs(value) * relative) <=
                                 absolute);
  }
  return alike / static_cast<double>(image.pixels.size());
}

double total_red(const Image<Rgba>& image) {
  double sum = 0;
  for (const Rgba& pixel : image.pixels) sum += pixel.color.x;
  return sum;
}

/// Every kind of shape and light, with shapes that cut through one another and a floor that passes behind the
/// eye.
Scene showcase(const std::string& lens = "fov = 40") {
  return lua_scene("camera = rw.camera{ from = {1, 4, 9}, to = {0, 0.5, 0}, " + lens + R"( }, ambient = 0.1,
    rw.point_light{ position = {3, 6, 5}, intensity = 40 }, rw.sun{ direction = {1, -2, -1}, irradiance = 1 },
    rw.environment{ color = 0.2 },
    rw.sphere{ center = {-9, 9, 20}, material = rw.diffuse{ emission = 200 } },
    rw.quad{ corner = {-50, 0, 50}, u = {100, 0, 0}, v = {0, 0, -57},
             material = rw.diffuse{ color = rw.checker{ 0.8, 0.3, scale = 7 } } },
    rw.sphere{ scale = {-1, 1.5, 0.7}, translate = {-3, 1, 0}, material = rw.diffuse{ color = rw.checker{} } },
    rw.box{ min = {-1, 0, -1}, max = {1, 1, 1}, rotate = {20, 30, 0}, material = rw.phong{ diffuse = {0.2, 0.4, 0.8} } },
    rw.torus{ major = 1, minor = 0.3, translate = {0.5, 1, 0}, material = rw.metal{ roughness = 0.6 } },
    rw.cone{ from = {3, 0, 0}, to = {3, 2, 0}, radius = 1 },
    rw.curve{ basis = "bezier", points = {{-3, 0.3, 3}, {-1, 2, 3}, {0, 0, 3}, {1, 0.5, 3}}, radius = 0.25 },
    rw.subdivision{ rw.mesh{ vertices = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}},
                             faces = {{1, 3, 2}, {1, 2, 4}, {1, 4, 3}, {2, 3, 4}} }, translate = {-2, 1, -4} },
    rw.difference{ rw.sphere{}, rw.box{ min = {0, 0, 0}, max = {2, 2, 2}, material = rw.diffuse{ color = {1, 0, 0} } },
                   translate = {2.5, 0.5, 2.5} })");
}

TEST(Raster, AgreesWithRayCasting) {
  for (const char* lens : {"fov = 40", "height = 7"}) {
    const Scene scene = showcase(lens);
    for (const auto& [pass, relative, absolute] :
         {std::tuple(Pass::kDepth, 0.005F, 0.0F), std::tuple(Pass::kAlbedo, 0.0F, 1e-4F),
          std::tuple(Pass::kNormal, 0.0F, 0.1F), std::tuple(Pass::kPicture, 0.05F, 0.01F)}) {
      EXPECT_GT(share_alike(drawn_by(MethodKind::kZBuffer, scene, pass),
                            drawn_by(MethodKind::kRaycast, scene, pass), relative, absolute),
                0.99)
          << lens << ", pass " << static_cast<int>(pass);
    }
  }
}

TEST(Raster, AgreesWithRayCastingOnAGroundSphere) {
  const Scene scene = lua_scene(R"(camera = rw.camera{ from = {0, 1, 0}, to = {3, 0, -9} },
                                   rw.sphere{ center = {0, -3000, 0}, radius = 3000 })");
  EXPECT_GT(share_alike(drawn_by(MethodKind::kZBuffer, scene, Pass::kDepth),
                        drawn_by(MethodKind::kRaycast, scene, Pass::kDepth), 0.005F),
            0.99);
}

TEST(Raster, ScanlineDrawsWhatZBufferDraws) {
  const Scene scene = showcase();
  for (const int samples : {1, 16}) {
    EXPECT_EQ(share_alike(drawn_by(MethodKind::kScanline, scene, Pass::kPicture, samples),
                          drawn_by(MethodKind::kZBuffer, scene, Pass::kPicture, samples), 0),
              1);
  }
}

TEST(Raster, SkippingWhatIsHiddenChangesNothing) {
  // Tiles in no order of depth, of which many share a plane. The scanline method skips none.
  const std::string tiles = R"(}, ambient = 1, (function()
      local all = {}
      for i = 1, 3000 do
        all[i] = rw.quad{ corner = {i * 0.618 % 6 - 3.5, i * 0.377 % 4 - 2.5, -(i * 7 % 11) / 4}, u = {0.9, 0, 0},
                          v = {0, 0.9, i % 2}, material = rw.diffuse{ color = i % 17 / 17 } }
      end
      return rw.group(all)
    end)())";
  for (const char* lens : {"fov = 30", "height = 5"}) {
    const Scene scene = lua_scene(
        std::string("camera = rw.camera{ from = {0, 0, 9}, to = {0, 0, 0}, ").append(lens).append(tiles));
    EXPECT_EQ(share_alike(drawn_by(MethodKind::kZBuffer, scene, Pass::kAlbedo, 16),
                          drawn_by(MethodKind::kScanline, scene, Pass::kAlbedo, 16), 0),
              1)
        << lens;
  }
}

TEST(Raster, ThreadsChangeNothing) {
  const Scene scene = showcase();
  for (const MethodKind method : {MethodKind::kZBuffer, MethodKind::kScanline, MethodKind::kWireframe}) {
    Image<Rgba> alone;
    with_threads(1, [&] { alone = drawn_by(method, scene, Pass::kPicture, 16); });
    with_threads(3,
                 [&] { EXPECT_EQ(share_alike(drawn_by(method, scene, Pass::kPicture, 16), alone, 0), 1); });
  }
}

class CoverCounter final : public TrapezoidSink {
 public:
  explicit CoverCounter(const Strip& strip) : counts(strip.seen.size()), strip_(strip) {}

  void add(const Trapezoid& trapezoid) override {
    for (int line = trapezoid.first_line; line < trapezoid.end_line; ++line) {
      const auto [begin, end] = trapezoid.span(line, strip_.starts[line].x, strip_.width);
      for (int column = begin; column < end; ++column) ++counts[strip_.index(column, line)];
    }
  }

  std::vector<int> counts;

 private:
  const Strip& strip_;
};

TEST(Raster, NeighboursCoverEachSampleExactlyOnce) {
  constexpr int kSide = 12;
  Random random(1);
  for (const int samples : {1, 4, 16}) {
    // The corners are at samples' own places, so that many samples lie just on edges.
    Image<Vec2d> grid({kSide, kSide});
    const SamplePattern pattern(samples);
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) {
        grid.at(x, y) = Vec2d{6.0 * x - 6 + static_cast<double>(random.bits() % 2),
                              6.0 * y - 6 + static_cast<double>(random.bits() % 2)} +
                        pattern.offset(static_cast<int>(random.bits() % samples));
      }
    }
    Strip strip(pattern, 50);
    strip.start(3, 40);
    CoverCounter counter(strip);
    for (int y = 1; y < kSide; ++y) {
      for (int x = 1; x < kSide; ++x)
        scan_convert(std::array{grid.at(x - 1, y - 1), grid.at(x, y - 1), grid.at(x, y), grid.at(x - 1, y)},
                     {}, strip, counter);
    }
    EXPECT_EQ(std::ranges::count(counter.counts, 1), std::ssize(counter.counts));
  }
}

TEST(Raster, ARoomAroundTheEyeHasNoCracksAtAnyScale) {
  Random random(2);
  for (const double scale : {1e-12, 1.0, 1e12}) {
    for (const MethodKind method : kRasterisers) {
      const Vec3d eye{random.between(-0.9, 0.9), -0.999, random.between(-0.9, 0.9)};
      const Vec3d middle = Vec3d::all(1e3 * scale);
      const Camera camera{
          .from = middle + eye * scale, .to = middle + Vec3d{0.3, -0.8, 1} * scale, .fov = 120};
      const Transform room = Transform::translation(middle) * Transform::scaling(Vec3d::all(scale));
      const Image<Rgba> depths =
          drawn_by(method, {.root = place(cube_mesh(), {}, room), .camera = camera}, Pass::kDepth);
      for (int y = 0; y < kRasterSize.height; ++y) {
        for (int x = 0; x < kRasterSize.width; ++x) {
          const Vec3d direction =
              normalize(camera_axes(camera).to_world({x - 47.5, 31.5 - y, -32 / std::sqrt(3.0)}));
          const Vec3d to_walls = max((Vec3d::all(1) - eye) / direction, (Vec3d::all(-1) - eye) / direction);
          ASSERT_NEAR(depths.at(x, y).color.x / scale / min_component(to_walls), 1, 1e-5) << x << ", " << y;
        }
      }
    }
  }
}

/// Seen so that one unit is one pixel, and the origin is the picture's middle.
Scene flat_view(const std::string& contents) {
  return lua_scene("camera = rw.camera{ from = {0, 0, 100}, height = 64 }, " + contents);
}

TEST(Raster, AnOrthographicViewStartsAtTheEyesPlane) {
  const Scene scene = flat_view(
      "rw.quad{ corner = {-10, -10, 80}, u = {20, 0, 40}, v = {0, 20, 0}, material = rw.diffuse{ color = 1 } "
      "}");
  for (const MethodKind method : kRasterisers)
    EXPECT_EQ(total_red(drawn_by(method, scene, Pass::kAlbedo)), 200);
}

TEST(Raster, EdgePixelsHoldTheShareThatIsCovered) {
  const Scene scene = flat_view(
      "rw.quad{ corner = {-20.25, -10, 0}, u = {40, 0, 0}, v = {0, 20.625, 0}, material = rw.diffuse{ color "
      "= 1 } }");
  for (const MethodKind method : kRasterisers) {
    const Image<Rgba> image = drawn_by(method, scene, Pass::kAlbedo, 16);
    EXPECT_FLOAT_EQ(image.at(27, 32).color.x, 0.25F);
    EXPECT_FLOAT_EQ(image.at(67, 32).color.x, 0.75F);
    EXPECT_FLOAT_EQ(image.at(40, 21).color.x, 0.625F);
    const Picture cut_out =
        render_scene(scene, {.size = kRasterSize, .method = method, .samples = 16, .cut_out = true});
    EXPECT_FLOAT_EQ(cut_out.subject.at(27, 32).alpha, 0.25F);
  }
}

TEST(Raster, AlphaLetsWhatIsBehindShow) {
  const auto veiled = [](const std::string& alpha) {
    return flat_view(
        "rw.disk{ normal = {0, 0, 1}, radius = 99, material = rw.diffuse{ color = 1 } },"
        "rw.quad{ corner = {-99, -99, 1}, u = {300, 0, 0}, v = {0, 300, 0}, material = rw.pbr{ color = 0, " +
        alpha + " } }");
  };
  const auto pixels = static_cast<double>(kRasterSize.area());
  for (const MethodKind method : kRasterisers) {
    EXPECT_NEAR(total_red(drawn_by(method, veiled("alpha = 0.25"), Pass::kAlbedo, 4)) / pixels, 0.75, 0.01);
    EXPECT_EQ(total_red(drawn_by(method, veiled("alpha = 0.25, alpha_cutoff = 0.5"), Pass::kAlbedo)), pixels);
    EXPECT_EQ(total_red(drawn_by(method, veiled("alpha = 0.75, alpha_cutoff = 0.5"), Pass::kAlbedo)), 0);
  }
}

Image<Rgba> wireframe_of(const Scene& scene, bool hidden_lines = false) {
  return render_scene(scene, {.size = kRasterSize,
                              .method = MethodKind::kWireframe,
                              .samples = 16,
                              .hidden_lines = hidden_lines})
      .subject;
}

Scene square_of(const std::string& faces, const std::string& more = "rw.environment{ color = 0.8 }") {
  return flat_view(
      "rw.mesh{ vertices = {{-20.5, -20.5, 0}, {20.5, -20.5, 0}, {20.5, 20.5, 0}, {-20.5, 20.5, 0}}, faces "
      "= " +
      faces + " }, " + more);
}

TEST(Wireframe, ShowsTheFilesOwnPolygons) {
  const Image<Rgba> quad = wireframe_of(square_of("{{1, 2, 3, 4}}"));
  const float paper = quad.at(48, 20).color.x;
  for (const auto& [x, y] : {std::pair(27, 32), std::pair(68, 32), std::pair(48, 11), std::pair(48, 52)})
    EXPECT_LT(quad.at(x, y).color.x, paper / 8);
  EXPECT_NEAR(quad.at(48, 31).color.x, paper, 1e-5);
  EXPECT_NEAR(quad.at(48, 32).color.x, paper, 1e-5);
  EXPECT_LT(wireframe_of(square_of("{{1, 2, 3}, {1, 3, 4}}")).at(48, 31).color.x, paper / 3);
}

TEST(Wireframe, HiddenLinesAreRemovedOrFainter) {
  const Scene scene = square_of(
      "{{1, 2, 3, 4}}",
      "rw.environment{ color = 0.8 }, rw.quad{ corner = {0.5, -30, -5}, u = {40, 0, 0}, v = {0, 60, 0} }");
  const Image<Rgba> removed = wireframe_of(scene);
  const Image<Rgba> shown = wireframe_of(scene, true);
  const float paper = removed.at(40, 32).color.x;
  const float line = removed.at(48, 6).color.x;
  EXPECT_LT(line, paper / 8);
  EXPECT_EQ(removed.at(48, 32).color.x, paper);
  EXPECT_LT(shown.at(48, 32).color.x, 0.8F * paper);
  EXPECT_GT(shown.at(48, 32).color.x, 3 * line);
}

TEST(Wireframe, LinesAreLightInADarkScene) {
  const Image<Rgba> image = wireframe_of(square_of("{{1, 2, 3, 4}}", "ambient = 0"));
  EXPECT_GT(image.at(27, 32).color.x, 0.5F);
  EXPECT_LT(image.at(40, 32).color.x, 0.1F);
}

}  // namespace
}  // namespace raywright
