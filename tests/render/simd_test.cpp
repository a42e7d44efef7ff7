// Path tracing at each SIMD width against one lane.
#include <gtest/gtest.h>

#include "image/image_file.h"
#include "job/request.h"
#include "render/guide/training.h"
#include "support/meshes.h"
#include "support/paths.h"
#include "support/rendering.h"
#include "support/shapes.h"
#include "support/staging.h"

namespace raywright {
namespace {

/// Every kind of BSDF, light, map and medium, on triangles, instances and exact shapes.
Scene scene_of_everything() {
  const TempFolder folder;
  Image<Rgba8> noise({8, 8});
  Random random(3);
  for (Rgba8& pixel : noise.pixels) {
    const auto level = [&](int least) { return static_cast<uint8_t>(least + random.bits() % (256 - least)); };
    pixel = {level(90), level(90), level(200), level(0)};
  }
  folder.write("noise.png", encode_image(noise, ImageFormat::kPng));
  return load_scene(folder.write("scene.lua", R"(
    local map = rw.image{ "noise.png", scale = 2, wrap = "mirror" }
    local materials = {
      rw.diffuse{ color = map, normal_map = map }, rw.mirror{ color = 0.9 }, rw.translucent{},
      rw.metal{ roughness = 0 }, rw.metal{ roughness = rw.checker{ 0.2, 0.6 } }, rw.pbr{ color = map, alpha = 0.9 },
      rw.glass{ absorption = {0.2, 1, 2} }, rw.glass{ roughness = 0.4 }, rw.glass{ scattering = {3, 2, 1}, ior = 1.3 },
      rw.phong{ specular = 0.6, mirror = 0.2, transmit = 0.3 }, rw.pbr{ transmission = 0.8, roughness = 0.3 },
      rw.pbr{ transmission = 0.7, solid = true, clear_coat = 1 }, rw.diffuse{ emission = map },
      rw.blend{ rw.blend{ rw.glass{}, rw.metal{}, share = map }, rw.diffuse{ emission = 0.5 }, share = rw.noise{ size = 0.3 } },
      rw.diffuse{ color = rw.mixed{ rw.scaled{ map, 0.5 }, rw.checker{}, share = rw.noise{} }, alpha = rw.checker{ 1, 0.3 },
                  bump = rw.noise{ octaves = 1 }, bump_scale = 0.2 },
      rw.pbr{ sheen = 0.7, sheen_roughness = 0.4, clear_coat = 0.8, clear_coat_roughness = 0.3, clear_coat_normal_map = map },
    }
    local vertices, faces, colors = {}, {}, {}
    for i = 0, 23 do
      vertices[i + 1] = { 0.4 * math.cos(i * math.pi / 6), 0.7 * (i // 12), 0.4 * math.sin(i * math.pi / 6) }
      colors[i + 1] = { 1, i / 24, 0.5 }
      if i < 12 then faces[i + 1] = { i + 1, i + 13, (i + 1) % 12 + 13, (i + 1) % 12 + 1 } end
    end
    faces[13], faces[14] = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 }, { 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13 }
    local drum, items = rw.mesh{ vertices = vertices, faces = faces, smooth = 40 }, {}
    for i, material in ipairs(materials) do
      local at = { (i - 1) % 7 - 3, 0.01, (i - 1) // 7 * 2 - 2 }
      items[i] = rw.group{ rw.group{ drum, rotate = {0, i, 0} }, rw.sphere{ center = {0, 0.4, 1}, radius = 0.38 },
                           material = material, translate = at }
    end
    return rw.scene{ items, rw.camera{ from = {0, 7, 7}, fov = 36 },
      rw.mesh{ vertices = vertices, faces = faces, colors = colors, translate = {0, 0, 2.2} },
      rw.sphere{ center = {-3, 0.4, 1}, radius = 0.2, material = rw.glass{ ior = 1.2, priority = 1 } },
      rw.sphere{ center = {2.5, 0.5, 1}, interior = rw.medium{ scattering = 0.7, absorption = 0.2 } },
      rw.sun{ direction = {1, -2, -1}, irradiance = 1, angle = 20 }, rw.sun{ direction = {0, -1, -1}, irradiance = 0.3 },
      rw.point_light{ position = {2, 3, 2}, intensity = 4 }, rw.spot_light{ position = {-2, 3, 2}, intensity = 9, softness = 0.5 },
      rw.box{ min = {3, 2, 0}, max = {3.5, 2.2, 1}, material = rw.diffuse{ emission = 9 } },
      rw.quad{ corner = {-1, 3, -3}, u = {1, 0, 0}, v = {0, 0, 1}, material = rw.diffuse{ emission = 9 } },
      rw.quad{ corner = {-4, 0, 3}, u = {4, 0, 0}, v = {0, 0, -6}, material = rw.diffuse{ color = rw.checker{ 0.2, 0.8 } } },
      rw.quad{ corner = {0, 0, 3}, u = {4, 0, 0}, v = {0, 0, -6}, material = rw.diffuse{ catches_shadows = true } } })"));
}

TEST(Simd, EachWidthFollowsThePathsThatGoOneAtATime) {
  const std::vector<CpuKernels> all = supported_kernels();
  ASSERT_GT(all.size(), 1) << "every processor that we build for has some SIMD";
  Scene scene = scene_of_everything();
  Image<Color> sky({16, 8}, Color::all(0.2F));
  sky.at(0, 2) = {30, 20, 10};
  for (const bool raw : {true, false}) {
    scene.environment = raw ? Environment(EnvironmentMap{std::make_shared<Image<Color>>(sky)})
                            : stage({.root = scene.root}, {}, 1).environment;
    const RenderSettings settings{.size = {101, 75}, .samples = 1, .bounces = 5, .raw = raw};
    const PreparedScene set(scene, settings);
    LearntGuide guide;
    if (raw) {
      guide = learn_guide(set.context(), {.size = {256, 256}, .samples = 16, .bounces = 5, .raw = true});
      ASSERT_GT(guide.clusters.levels, 0);
    }
    const Film plain = film_with(set.context(), settings, all.back(), guide.view());
    for (const CpuKernels& kernels : std::span(all).first(all.size() - 1)) {
      const Film wide = film_with(set.context(), settings, kernels, guide.view());
      // Rounding sends the odd path another way.
      size_t different = 0;
      for (size_t i = 0; i < plain.pixels.size(); ++i) {
        const FilmPixel &one = plain.pixels[i], &other = wide.pixels[i];
        const float apart = length(one.subject - other.subject) + length(one.caught - other.caught) +
                            length(one.unshadowed - other.unshadowed) + length(one.albedo - other.albedo) +
                            length(one.normal - other.normal);
        different += apart <= 2e-3F * (1 + length(one.subject + one.unshadowed)) ? 0 : 1;
      }
      EXPECT_LE(different, plain.pixels.size() / 200) << kernels.name << (raw ? ", raw" : "");
    }
  }
}

}  // namespace
}  // namespace raywright
