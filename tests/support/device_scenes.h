// Small scenes that between them have every shape, material and light.
#pragma once

#include "studio/studio.h"
#include "support/meshes.h"
#include "support/rendering.h"
#include "support/shapes.h"
#include "support/staging.h"
#include "support/textures.h"

namespace raywright {

inline const std::string kTetrahedronLua =
    "rw.mesh{ vertices = { {0,0,0}, {1,0,0}, {0,1,0}, {0,0,1} }, faces = { {1,3,2}, {1,2,4}, {2,3,4}, "
    "{3,1,4} } }";

/// Sets items that are about 2 across in four columns, before a wall.
inline Scene shelf_of(const std::string& items, const std::string& rest) {
  return lua_scene(R"(camera = rw.camera{ from = {0.5, 1, 18}, fov = 27 },
    rw.quad{ corner = {-5, -3.6, -1.3}, u = {9, 0, 0}, v = {0, 7, 0}, material = rw.diffuse{ color = rw.checker{ 0.3, 0.8 } } },
    (function(items)
      for i, item in ipairs(items) do
        items[i] = rw.group{ item, rotate = {25, 30, 0}, translate = {(i - 1) % 4 * 2.6 - 3.9, (i - 1) // 4 * 2.5 - 2.5, 0} }
      end
      return items
    end){)" + items +
                   "}," + rest);
}

inline Scene shelf_of_shapes() {
  return shelf_of(
      R"(rw.ellipsoid{ radii = {1, 0.6, 0.8} }, rw.box{ min = {-0.7, -0.7, -0.7}, max = {0.7, 0.7, 0.7} },
    rw.cone{ from = {0, -1, 0}, to = {0, 1, 0}, radius = 1, top_radius = 0.3 }, rw.disk{ radius = 1, inner_radius = 0.4 },
    rw.torus{ major = 0.8, minor = 0.3 }, rw.hyperboloid{ from = {0, -1, 0}, to = {0, 1, 0}, radius = 0.9, waist = 0.4 },
    rw.implicit{ "x^4 + y^4 + z^4 + 0.3 * sin(5 * x) - 0.5", min = {-1, -1, -1}, max = {1, 1, 1} },
    rw.curve{ points = { {-1, -1, 0}, {3, 1, 0}, {-3, 1, 1}, {1, -1, 0} }, radius = {0.3, 0.1, 0.1, 0.3} },
    rw.difference{ rw.sphere{}, rw.group{ )" +
          kTetrahedronLua + R"(, scale = 2 }, rw.torus{ major = 1, minor = 0.2 } },
    rw.subdivision{ )" +
          kTetrahedronLua + R"(, levels = 3, scale = 5, translate = {-1, -1, -1} },
    (function(beads) return rw.group{ beads, rw.group{ beads, translate = {0, -1, 0} } } end)(rw.group{
      rw.sphere{ radius = 0.3 }, rw.quad{ corner = {0, 0, 0}, u = {-1, 0, 0.2}, v = {0, 0.7, 0} },
      rw.curve{ points = { {0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0} }, radius = 0.1 }, )" +
          kTetrahedronLua + "})",
      "rw.environment{ color = 0.4 }, rw.sun{ direction = {1, -2, -2}, irradiance = 2, angle = 5 }");
}

inline Scene shelf_of_materials() {
  std::string balls;
  for (const char* material :
       {"mirror{}", "metal{ color = {0.9, 0.6, 0.3}, roughness = 0.4 }", "glass{ absorption = {1, 0.2, 0} }",
        "glass{ roughness = 0.3 }", "glass{ scattering = 2, absorption = 0.3 }", "translucent{}",
        "pbr{ color = {0.8, 0.1, 0.1}, clear_coat = 1, sheen = 0.5, sheen_roughness = 0.5 }",
        "pbr{ transmission = 1, roughness = 0.2 }", "pbr{ alpha = 0.5 }",
        "phong{ diffuse = 0.4, specular = 0.3, mirror = 0.2, transmit = 0.3 }"})
    balls += std::string("rw.sphere{ material = rw.") + material + " },";
  return shelf_of(balls + "rw.group{ rw.sphere{ material = rw.glass{} }, rw.group{ " + kTetrahedronLua +
                      ", translate = {-0.3, -0.3, 0}, material = rw.glass{ ior = 1.1, absorption = 2 } } }",
                  "rw.environment{ color = 0.3 }, rw.point_light{ position = {-3, 6, 8}, intensity = 150 }");
}

inline Scene shelf_of_lights() {
  Scene scene = shelf_of(
      R"(rw.sphere{ radius = 0.5, material = rw.diffuse{ emission = {4, 1, 1} } }, rw.sphere{},
    rw.torus{ major = 0.7, minor = 0.2, material = rw.diffuse{ emission = {1, 4, 1} } }, rw.sphere{}, rw.sphere{},
    rw.group{ )" +
          kTetrahedronLua +
          R"(, material = rw.diffuse{ emission = {1, 1, 6} } }, rw.sphere{ material = rw.glass{} })",
      R"(rw.spot_light{ position = {0, 5, 6}, to = {2, 2, 0}, angle = 30, intensity = 60 },
    rw.point_light{ position = {-4, 2, 2}, intensity = 5 }, rw.sun{ direction = {1, -1, -1}, irradiance = 0.4 },
    rw.sun{ direction = {-1, -1, -1}, irradiance = 0.4, angle = 20 })");
  // Large enough not to be packed with the small arrays.
  Image<Color> sky({128, 64}, Color::all(0.1F));
  for (int x = 0; x < 16; ++x) sky.at(x, 20) = {30, 20, 10};
  scene.environment = EnvironmentMap{.image = std::make_shared<Image<Color>>(sky), .rotation = 20};
  scene.camera->aperture = 0.3;
  return scene;
}

/// Instances that glow: of a mesh, and of a group.
inline Scene shelf_of_lamps() {
  return shelf_of(R"(table.unpack((function()
      local bulb = rw.subdivision{ )" +
                      kTetrahedronLua + R"(, levels = 1, scale = 4 }
      local beads = rw.group{ rw.sphere{ radius = 0.3, material = rw.diffuse{ emission = 9 } },
        rw.torus{ major = 0.6, minor = 0.1 }, rw.sphere{ center = {0, 0.6, 0}, radius = 0.2 },
        rw.group{ )" + kTetrahedronLua +
                      R"(, material = rw.diffuse{ emission = {1, 1, 6} } } }
      return { rw.group{ bulb, material = rw.diffuse{ emission = {6, 1, 1} } }, rw.sphere{}, beads, rw.sphere{},
        rw.group{ beads, scale = {1, -2, 1} }, rw.group{ bulb, scale = {1, 2, 1}, material = rw.diffuse{ emission = 3 } } }
    end)()))",
                  "rw.environment{ color = 0.05 }");
}

/// Only triangles, in the studio: textured instances of a ball, behind the back of a one-sided sheet.
inline Scene studio_of_meshes() {
  Image<Rgba8> picture({2, 2}, {200, 60, 30, 255});
  picture.at(0, 1) = {20, 90, 220, 100};
  Material printed{{.bsdf = Pbr{}, .uses_alpha = true}};
  const TexturePtr print = texture_of(picture);
  printed.textures.attach(printed.color, print);
  printed.textures.attach(printed.alpha, image_texture(print->image, {}, ImageTexture::Channel::kAlpha));
  printed.textures.attach(std::get<Pbr>(printed.bsdf).base.roughness, print);
  printed.textures.attach(printed.normal_map, texture_of(Image<Rgba8>({1, 1}, {160, 110, 240})));
  const NodePtr ball =
      std::make_shared<Node>(Node{.material = std::make_shared<Material>(printed),
                                  .shape = std::make_shared<const Mesh>(shapes::sphere(16))});
  Mesh sheet;
  shapes::add_face(sheet, {{-1, -1, 1.2}, {-1, 1, 1.2}, {1, 1, 1.2}, {1, -1, 1.2}});
  const NodePtr root = group_of({ball, group_of({ball}, Transform::translation({2, 0.5, -1})),
                                 place(std::make_shared<const Mesh>(sheet), {.one_sided = true})});
  return stage({.root = root}, {}, 4.0 / 3);
}

/// Only triangles, with each BSDF that has a plain kernel, and each kind of light.
inline Scene shelf_of_plain_meshes() {
  std::string pebbles;
  for (const char* material :
       {"diffuse{ color = rw.noise{ 0.2, 0.9 } }", "mirror{}",
        "pbr{ color = {0.8, 0.1, 0.1}, roughness = 0.3 }", "glass{ absorption = {1, 0.2, 0} }",
        "glass{ roughness = 0.3 }", "conductor{ roughness = 0.3 }", "plastic{ roughness = 0.3 }",
        "diffuse{ alpha = 0.5 }", "diffuse{ emission = {1, 4, 1} }"}) {
    pebbles += "rw.subdivision{ " + kTetrahedronLua +
               ", levels = 2, scale = 5, translate = {-1, -1, -1}, material = rw." + material + " },";
  }
  Scene scene = shelf_of(
      pebbles, R"(rw.environment{ color = 0.3 }, rw.point_light{ position = {-3, 6, 8}, intensity = 90 },
    rw.sun{ direction = {1, -1, -2}, irradiance = 0.5, angle = 5 })");
  // As a Mitsuba scene has, but large enough to show.
  scene.ray_offset = 0.01F;
  return scene;
}

inline Scene shelf_of_textures() {
  return shelf_of(R"(rw.sphere{ material = rw.diffuse{ color = rw.noise{ "#802010", 0.9, size = 0.5 } } },
    rw.sphere{ material = rw.pbr{ color = rw.mixed{ rw.scaled{ rw.checker{}, 0.5 }, 0.9, share = rw.noise{} } } },
    rw.sphere{ material = rw.diffuse{ bump = rw.noise{ octaves = 1 }, bump_scale = 0.3 } },
    rw.sphere{ material = rw.diffuse{ alpha = rw.checker{ 1, 0, scale = 2 } } },
    rw.sphere{ material = rw.blend{ rw.diffuse{}, rw.metal{}, share = rw.noise{} } },
    rw.sphere{ material = rw.blend{ rw.diffuse{ emission = 1 }, rw.glass{}, share = rw.checker{ 0, 1 } } },
    rw.sphere{ interior = rw.medium{ absorption = {0.1, 0.5, 1}, scattering = 0.5 } },
    rw.sphere{ material = rw.glass{}, exterior = rw.medium{ ior = 1.3 } })",
                  "rw.environment{ color = 0.4 }, rw.point_light{ position = {3, 5, 9}, intensity = 150 }");
}

inline Scene shelf_of_optics() {
  Scene scene = shelf_of(
      R"(rw.sphere{ material = rw.pbr{ metallic = 1, roughness = 0.2, anisotropy = 0.7, anisotropy_rotation = 30 } },
    rw.sphere{ material = rw.pbr{ color = 0.1, iridescence = 1 } }, rw.sphere{ material = rw.glass{ dispersion = 3 } },
    rw.sphere{ material = rw.pbr{ diffuse_transmission = 0.7 } })",
      "rw.environment{ color = 0.4 }, rw.point_light{ position = {3, 5, 9}, intensity = 150, range = 14 }");
  Mesh vertices;
  Random random(1);
  for (int i = 0; i < 500; ++i) {
    vertices.positions.push_back(random_direction(random) * 1.5);
    vertices.colors.values.push_back(abs(to_float(random_direction(random))));
  }
  scene.root = group_of(
      {scene.root,
       std::make_shared<Node>(Node{.shape = std::make_shared<const PointCloud>(point_cloud_of(vertices))})});
  return scene;
}

/// What files of other renderers bring: their BSDFs, fog and motion.
inline Scene shelf_of_effects() {
  Scene scene = shelf_of(
      R"(rw.sphere{ material = rw.conductor{ roughness = 0.3, roughness_v = 0.5 } }, rw.sphere{ material = rw.plastic{ roughness = 0.3 } },
    rw.sphere{ material = rw.thin_glass{} }, rw.sphere{ material = rw.principled{ transmission = 0.5, clear_coat = 1 } },
    rw.curve{ points = { {-1, -1, 0}, {3, 1, 0}, {-3, 1, 1}, {1, -1, 0} }, radius = 0.2, material = rw.hair{} },
    rw.sphere{ interior = rw.medium{ scattering = 1, absorption = 0.5, emission = 1, anisotropy = 0.5 } },
    rw.sphere{ radius = 0.4, move = {1, 0, 0}, material = rw.diffuse{ emission = 4 } },
    rw.group{ )" +
          kTetrahedronLua + ", turn = {0, 0, 90} }",
      "rw.environment{ color = 0.4 }, rw.point_light{ position = {3, 5, 9}, intensity = 150 }");
  scene.camera->motion.travel = {0.1, 0, 0};
  return scene;
}

/// Planes, cylinders, tori, spheres and a spline; instanced, and in CSG.
inline Scene studio_of_breps() {
  const Scene bearing = load_scene(RAYWRIGHT_SOURCE_DIR "/examples/bearing.step");
  const Scene dome = lua_scene(R"(rw.nurbs_surface{ u_degree = 2, v_degree = 1, material = rw.mirror{},
    points = { { {-20, 25, 0}, {-20, 25, 30} }, { {0, 45, 0}, {0, 45, 30} }, { {20, 25, 0}, {20, 25, 30} } } })");
  const NodePtr cut =
      std::make_shared<Node>(Node{.transform = Transform::translation({30, -10, 0}),
                                  .shape = std::make_shared<const Csg>(Csg{
                                      Csg::Operation::kIntersection,
                                      {bearing.root, group_of({std::make_shared<Node>(Node{.shape = Box{}})},
                                                              Transform::scaling({30, 30, 9}))}})});
  return stage({.root = group_of({bearing.root, dome.root, cut}), .up = Axis::kZ}, {}, 4.0 / 3);
}

struct NamedScene {
  const char* name;
  Scene (*make)();
};

inline constexpr std::array kDeviceScenes{
    NamedScene{"Shapes", shelf_of_shapes},     NamedScene{"Materials", shelf_of_materials},
    NamedScene{"Lights", shelf_of_lights},     NamedScene{"Meshes", studio_of_meshes},
    NamedScene{"Textures", shelf_of_textures}, NamedScene{"Optics", shelf_of_optics},
    NamedScene{"Lamps", shelf_of_lamps},       NamedScene{"Effects", shelf_of_effects},
    NamedScene{"Breps", studio_of_breps},      NamedScene{"Plain", shelf_of_plain_meshes}};

}  // namespace raywright
