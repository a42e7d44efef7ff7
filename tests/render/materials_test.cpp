// Blends, masks, bumps, filtering and media, against closed forms.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "kernel/integrator/path.h"
#include "support/brightness.h"
#include "support/textures.h"

namespace raywright {
namespace {

const std::string kSquareView = "camera = rw.camera{ from = {0, 0, 5}, height = 2 },";

/// One that fills kSquareView.
std::string sheet_of(const std::string& material) {
  return "rw.quad{ corner = {-1, -1, 0}, u = {2, 0, 0}, v = {0, 2, 0}, material = " + material + "},";
}

TEST(Blends, ReflectTheWeightedMeanOfTheirParts) {
  const std::string nested =
      R"(rw.blend{ rw.blend{ rw.diffuse{ color = 0.2 }, rw.mirror{ color = 0.6 }, share = 0.25 },
    rw.diffuse{ color = 0.9 }, share = rw.checker{ 0.2, 0.8 } })";
  for (const MethodKind method : {MethodKind::kPath, MethodKind::kPhoton, MethodKind::kWhitted}) {
    EXPECT_TRUE(
        agrees(brightness(kSquareView + "rw.environment{}, ambient = 1," + sheet_of(nested), method, 2),
               0.5 * 0.3 + 0.5 * 0.9, 0.004))
        << static_cast<int>(method);
  }
}

TEST(Blends, DoNotSpeckleWithOneRayAPixel) {
  const Scene scene = lua_scene(
      kSquareView + "ambient = 1," +
      sheet_of(
          "rw.blend{ rw.diffuse{ color = 0.2, emission = 0.4 }, rw.diffuse{ color = 0.6 }, share = 0.75 }"));
  const Scene plain =
      lua_scene(kSquareView + "ambient = 1," + sheet_of("rw.diffuse{ color = 0.5, emission = 0.1 }"));
  for (const MethodKind method : {MethodKind::kWhitted, MethodKind::kZBuffer}) {
    const RenderSettings settings{.size = {6, 6}, .method = method};
    const Picture picture = render_scene(scene, settings), expected = render_scene(plain, settings);
    for (size_t i = 0; i < picture.subject.pixels.size(); ++i)
      EXPECT_NEAR(picture.subject.pixels[i].color.x, expected.subject.pixels[i].color.x, 1e-5);
  }
}

TEST(Blends, LightAsTheirPartsWould) {
  // In a ball, each point lights all others alike. With a mean emission L and albedo a, the mean radiance is
  // L / (1 - a).
  const std::string ball =
      R"(camera = rw.camera{ from = {0, 0, 0.1}, fov = 90 }, rw.sphere{ material = rw.blend{
    rw.diffuse{ color = 0.3 }, rw.diffuse{ color = 0.3, emission = 2, two_sided = true }, share = rw.checker{ 0.05, 0.45, scale = 64 } } })";
  for (const MethodKind method : {MethodKind::kPath, MethodKind::kLight})
    EXPECT_TRUE(agrees(brightness(ball, method, 40), 0.5 / (1 - 0.3), 0.003)) << static_cast<int>(method);
}

TEST(Masks, TakeTheirShareFromAnEmitter) {
  // Under the middle of a disk, the irradiance is pi L r² / (r² + h²).
  for (const std::string material :
       {"rw.diffuse{ color = 0, emission = 8, alpha = 0.25 }",
        "rw.blend{ rw.diffuse{ color = 0, emission = 8, alpha = 0.5 }, rw.diffuse{ color = 0 } }"}) {
    const std::string scene =
        "camera = rw.camera{ from = {0, 0, 0.5}, height = 0.02 }, rw.disk{ center = {0, 0, 1}, normal = {0, "
        "0, -1}, radius = 1, material = " +
        material + "}, rw.disk{ normal = {0, 0, 1}, radius = 0.02, material = rw.diffuse{ color = 1 } }";
    EXPECT_TRUE(agrees(brightness(scene, MethodKind::kPath, 1), 1)) << material;
  }
}

TEST(Masks, ShowTheirShareUnderTheClassicMethodsByDefault) {
  for (const std::string material : {"rw.diffuse{ color = 0, emission = 1, alpha = 0.1 }",
                                     "rw.blend{ rw.diffuse{ color = 0, alpha = 0 }, rw.diffuse{ color = 0, "
                                     "emission = 1 }, share = 0.1 }"}) {
    const Scene scene = lua_scene(kSquareView + sheet_of(material));
    for (const MethodKind method : {MethodKind::kWhitted, MethodKind::kRaycast, MethodKind::kZBuffer}) {
      const RenderSettings settings = settings_for({.size = Size{48, 48}, .method = method}, scene);
      EXPECT_NEAR(mean_color(render_scene(scene, settings)).x, 0.1, 0.01)
          << material << static_cast<int>(method);
    }
  }
}

TEST(Masks, AndBlendsOfGlassVanishInAFurnace) {
  for (const std::string material :
       {"rw.glass{ alpha = 0.5 }", "rw.blend{ rw.glass{}, rw.diffuse{ alpha = 0 } }",
        "rw.blend{ rw.glass{}, rw.glass{ roughness = 0.2 } }"}) {
    const std::string scene =
        fmt::format("{} rw.environment{{}}, rw.sphere{{ material = {} }}", kSquareView, material);
    EXPECT_TRUE(agrees(brightness(scene, MethodKind::kPath, 200), 1, 0.003)) << material;
  }
}

TEST(Blends, HaveOneInsideWhicheverPartARayMeets) {
  const std::string scene =
      kSquareView +
      R"(rw.quad{ corner = {-9, -9, -40}, u = {18, 0, 0}, v = {0, 18, 0}, material = rw.diffuse{ color = 0, emission = 1 } },
    rw.box{ min = {-3, -3, 0}, max = {3, 3, 2}, material = rw.blend{ rw.diffuse{ alpha = 0 }, rw.glass{ ior = 1, absorption = 0.2 } } })";
  EXPECT_TRUE(agrees(brightness(scene, MethodKind::kPath, 8), std::exp(-0.4)));
}

TEST(Masks, LetThroughTheirShareOfRaysAndOfShadows) {
  const std::string veil = "rw.mirror{ color = 0, alpha = rw.checker{ 0.2, 0.6, scale = 8 } }";
  EXPECT_TRUE(
      agrees(brightness(kSquareView + "rw.environment{}," + sheet_of(veil), MethodKind::kPath, 1), 0.6));
  const std::string shaded = "camera = rw.camera{ from = {0, 0, -1}, to = {0, 0, -2}, height = 2 }," +
                             sheet_of(veil) +
                             "rw.sun{ direction = {0, 0, -1}, irradiance = math.pi }, rw.group{" +
                             sheet_of("rw.diffuse{ color = 1 }") + "translate = {0, 0, -2} }";
  EXPECT_TRUE(agrees(brightness(shaded, MethodKind::kPath, 1), 0.6));
}

Vec3d normal_of(const Scene& scene, MethodKind method) {
  return mean_color(render_scene(scene, {.size = {1, 1}, .method = method, .pass = Pass::kNormal}));
}

TEST(Bumps, TiltTheNormalByTheSlopeInTheScenesUnits) {
  const TempFolder folder;
  Image<Rgba> ramp({2, 1});
  ramp.at(1, 0).color = Color::all(1);
  folder.write("ramp.pfm", encode_image(ramp, ImageFormat::kPfm));
  // Each is 4 wide. The ramp rises by 1.5 over the middle half of that, so its slope is 3 in 4.
  const std::string mesh =
      "rw.mesh{ vertices = { {-1,-1,0}, {1,-1,0}, {1,2,0}, {-1,2,0} }, faces = { {1,2,3,4} }, "
      "uvs = { {0,0}, {1,0}, {1,1}, {0,1} } }";
  for (const std::string& shapes :
       {"rw.group{" + mesh + ", scale = {2, 1, 5} }",
        "(function(m) return { rw.group{ m, scale = 2 }, rw.group{ m, translate = {9, 0, 0} } } end)(" +
            mesh + ")",
        std::string("rw.quad{ corner = {-2, -1, 0}, u = {4, 0, 0}, v = {0, 3, 0} }")}) {
    const Scene scene = load_scene(folder.write(
        "a.lua", "return rw.scene{ camera = rw.camera{ from = {0, 0, 5}, height = 0.1 }," + shapes +
                     ", material = rw.diffuse{ bump = rw.image 'ramp.pfm', bump_scale = 1.5 } }"));
    for (const MethodKind method : {MethodKind::kRaycast, MethodKind::kZBuffer})
      EXPECT_LT(length(normal_of(scene, method) - Vec3d{-0.6, 0, 0.8}), 0.002) << shapes;
  }
}

TEST(Bumps, ChangeHowMuchSunASurfaceCatches) {
  // Each half of a line that is all fade slopes by 3 in 4, one towards the sun and one away.
  const std::string grooves =
      "rw.diffuse{ color = 1, bump = rw.grid{ 0, 1, width = 1, softness = 1, scale = {4, 0}, offset = {0, "
      "0.5} }, bump_scale = 0.1875 }";
  const std::string scene =
      kSquareView + "rw.sun{ direction = {-0.96, 0, -0.28}, irradiance = math.pi }," + sheet_of(grooves);
  EXPECT_TRUE(agrees(brightness(scene, MethodKind::kPath, 1), (0.6 * 0.96 + 0.8 * 0.28) / 2, 0.005));
}

TEST(Bumps, FollowASolidTextureWhereverTheWorldIsCentred) {
  const Scene scene =
      lua_scene(R"(camera = rw.camera{ from = {100.3, 20.1, 5}, to = {100.3, 20.1, 0}, height = 1e-4 },
    rw.disk{ center = {100, 20, 0}, normal = {0, 0, 1}, radius = 2, material = rw.diffuse{ bump = rw.noise{ size = 3, octaves = 1 } } })");
  const Material& material = *scene.root->children[0]->material;
  const auto height = [&](float x, float y) {
    return value_at(material, material.bump, {.position = {100.3F + x, 20.1F + y, 0}});
  };
  const Vec3d slope{(height(0.05F, 0) - height(-0.05F, 0)) * 10, (height(0, 0.05F) - height(0, -0.05F)) * 10,
                    0};
  ASSERT_GT(length(slope), 0.1);
  EXPECT_LT(length(normal_of(scene, MethodKind::kRaycast) - normalize(Vec3d{0, 0, 1} - slope)), 0.02);
}

TEST(RayCones, TakeTheNoiseOutOfAFarImageUnlessThePictureIsRaw) {
  Image<Color> speckle({512, 512});
  Random random(1);
  for (Color& pixel : speckle.pixels) pixel = Color::all(random.next_float() < 0.5F ? 0 : 1);
  Material material{{.bsdf = Mirror{}, .color = Color::all(1)}};
  material.textures.attach(material.color, texture_of(speckle));
  for (const std::string camera : {"height = 1.6", "fov = 18"}) {
    Scene scene = lua_scene("camera = rw.camera{ from = {0, 0, 5}, " + camera + "}, rw.environment{}," +
                            sheet_of("nil"));
    scene.root = std::make_shared<Node>(
        Node{.material = std::make_shared<Material>(material), .children = {scene.root}});
    const auto pixels = [&](bool raw) {
      Estimate all;
      for (const Rgba& pixel : render_scene(scene, {.size = {16, 16}, .raw = raw}).subject.pixels)
        all.add(pixel.color.x);
      return all;
    };
    EXPECT_NEAR(pixels(false).mean(), 0.5, 0.01);
    // A pixel is 26 texels wide, so the filter's are 16; and noise falls with their width.
    EXPECT_NEAR(pixels(true).standard_error() / pixels(false).standard_error(), 16, 4) << camera;
  }
}

TEST(Media, ABoundaryAloneObeysBeersLaw) {
  const std::string slab = kSquareView +
                           "rw.environment{}, rw.box{ min = {-3, -3, 0}, max = {3, 3, 2}, interior = "
                           "rw.medium{ absorption = 0.4 } }";
  for (const MethodKind method : {MethodKind::kPath, MethodKind::kWhitted})
    EXPECT_TRUE(agrees(brightness(slab, method, 1), std::exp(-0.8))) << static_cast<int>(method);
}

TEST(Media, FogThatOnlyScattersVanishesInAFurnaceWithWhatItHolds) {
  const std::string fog =
      kSquareView + R"(rw.environment{}, rw.sphere{ radius = 2, interior = rw.medium{ scattering = 1 } },
    rw.sphere{ radius = 0.4, material = rw.glass{} }, rw.sphere{ center = {0.9, 0, 0}, radius = 0.4, material = rw.diffuse{ color = 1 } })";
  EXPECT_TRUE(agrees(brightness(fog, MethodKind::kPath, 200), 1));
  const std::string alone =
      kSquareView + "rw.environment{}, rw.sphere{ interior = rw.medium{ scattering = 2 } }";
  EXPECT_TRUE(agrees(brightness(alone, MethodKind::kLight, 200, 256), 1));
}

TEST(Media, AnEmitterWithinFogIsDimmedWhicheverWayLightIsTraced) {
  // A small ball of radius r at a height h gives pi L r² / h².
  const std::string scene =
      R"(camera = rw.camera{ from = {0, 0, 0.5}, height = 0.5 }, rw.sphere{ radius = 9, interior = rw.medium{ absorption = 0.5 } },
    rw.sphere{ center = {0, 0, 1}, radius = 0.01, material = rw.diffuse{ color = 0, emission = 1e4 } },)" +
      sheet_of("rw.diffuse{ color = 1 }");
  const Estimate by_paths = brightness(scene, MethodKind::kPath, 1);
  EXPECT_NEAR(by_paths.mean() / std::exp(-0.5 * 1.5), 0.94, 0.02);
  EXPECT_TRUE(agrees(brightness(scene, MethodKind::kLight, 1, 512), by_paths.mean(), 0.002));
}

TEST(Media, EachRayOfAnOrthographicCameraStartsInItsOwn) {
  const std::string scene =
      kSquareView + sheet_of("rw.diffuse{ color = 0, emission = 1 }") +
      "rw.box{ min = {0.375, -3, -1}, max = {3, 3, 9}, interior = rw.medium{ absorption = 0.3 } }";
  for (const MethodKind method : {MethodKind::kPath, MethodKind::kWhitted, MethodKind::kRaycast})
    EXPECT_TRUE(agrees(brightness(scene, method, 1), mix(1.0, std::exp(-1.5), 5.0 / 16)))
        << static_cast<int>(method);
}

TEST(Media, CoverTheBackgroundOnlyAsFarAsTheyDimIt) {
  const Scene scene = lua_scene(kSquareView +
                                "rw.environment{}, rw.box{ min = {-3, -3, 0}, max = {3, 3, 2}, interior = "
                                "rw.medium{ absorption = 0.1 } }");
  Estimate alpha;
  for (const Rgba& pixel :
       render_scene(scene, {.size = {8, 8}, .samples = 64, .raw = true, .cut_out = true}).subject.pixels)
    alpha.add(pixel.alpha);
  EXPECT_NEAR(alpha.mean(), 1 - std::exp(-0.2), 0.005);
}

TEST(Media, AreNoSurfaceToAPassARasteriserOrAReplacedMaterial) {
  Scene scene = lua_scene(
      "camera = rw.camera{ from = {0, 0, 5}, fov = 0.1 }, rw.sphere{ radius = 3, interior = rw.medium{ "
      "scattering = 2 } }," +
      sheet_of("nil"));
  scene.root = std::make_shared<Node>(
      Node{.material = painted_material(), .replaces_materials = true, .children = {scene.root}});
  for (const MethodKind method : {MethodKind::kPath, MethodKind::kZBuffer})
    EXPECT_NEAR(mean_color(render_scene(scene, {.size = {4, 4}, .method = method, .pass = Pass::kDepth})).x,
                5, 1e-3);
}

TEST(Media, FogDimsALampAndTheWayBackToAnEyeWithinIt) {
  const std::string scene =
      R"(camera = rw.camera{ from = {0, 0, 1}, fov = 0.1 }, rw.point_light{ position = {0, 0, 2}, intensity = 4 * math.pi },
    rw.sphere{ radius = 9, interior = rw.medium{ absorption = 0.3 } },)" +
      sheet_of("rw.diffuse{ color = 1 }");
  for (const MethodKind method : {MethodKind::kPath, MethodKind::kWhitted})
    EXPECT_TRUE(agrees(brightness(scene, method, 1), std::exp(-0.3 * 3))) << static_cast<int>(method);
}

TEST(Media, TheExteriorSetsWhatGlassReflects) {
  // The glass swallows all that gets in.
  for (const double outside : {1.0, 1.2, 2.0}) {
    const std::string scene =
        fmt::format(R"(camera = rw.camera{{ from = {{0, 0, 5}}, fov = 0.1 }}, rw.environment{{}},
      rw.sphere{{ material = rw.glass{{ ior = 3 }}, interior = rw.medium{{ absorption = 99 }}, exterior = rw.medium{{ ior = {} }} }})",
                    outside);
    EXPECT_TRUE(agrees(brightness(scene, MethodKind::kPath, 4, 64), square((3 - outside) / (3 + outside))))
        << outside;
  }
}

/// Keeps the rays that the integrator sends on.
struct RayRecorder : PathHooks<float> {
  Sample sample;
  std::vector<std::pair<CameraPathState, Ray>> paths;
  std::vector<Ray> shadows;

  Sample& sample_at(uint32_t /*slot*/) { return sample; }
  void add(const CameraPathState& path, const Ray& ray, bool /*lanes*/) { paths.emplace_back(path, ray); }
  void cast_shadow(const Ray& ray, const ShadowLight& /*light*/, bool /*lanes*/) { shadows.push_back(ray); }
};

TEST(Time, EveryRayOfAPathHasTheSame) {
  const PreparedScene prepared(lua_scene(kSquareView + sheet_of("rw.diffuse{}") +
                                         R"(rw.point_light{ position = {0, 3, 3}, intensity = 1 },
    rw.sun{ direction = {0, -1, -1}, irradiance = 1 }, rw.sphere{ center = {0, 0, 3}, radius = 0.5, material = rw.glass{} },
    rw.sphere{ center = {0, 0, 1}, radius = 0.9, interior = rw.medium{ scattering = 0.5 } })"),
                               {.size = {1, 1}});
  Tracer tracer(prepared.context().tracing);
  RayRecorder queues;
  PathIntegrator<float, RayRecorder> integrator(tracer.world(), {8, false, 1, true}, queues);
  Ray first = prepared.context().view.ray(Vec2f{0.5F, 0.5F});
  first.time = 0.375F;
  for (uint32_t i = 0; i < 64; ++i) queues.add({{.sampler = Sampler(0, i, 0)}}, first, true);
  while (!queues.paths.empty()) {
    auto [path, ray] = queues.paths.back();
    queues.paths.pop_back();
    ASSERT_EQ(ray.time, first.time);
    if (const Hit hit = tracer.nearest({&ray, 1})[0]; hit.found())
      integrator.arrive(path, ray, tracer.surface(ray, hit), hit.t);
  }
  EXPECT_GT(queues.shadows.size(), 64);
  for (const Ray& ray : queues.shadows) ASSERT_EQ(ray.time, first.time);
}

}  // namespace
}  // namespace raywright
