#include "io/gltf/optics.h"

#include <algorithm>
#include "io/gltf/materials.h"

namespace raywright::gltf {
namespace {

std::optional<Size> size_for(double aspect) {
  constexpr int kHeight = 720;
  if (!(aspect >= 0.1 && aspect <= 10)) return std::nullopt;
  return Size{2 * static_cast<int>(std::lround(kHeight * aspect / 2)), kHeight};
}

/// Planes that would leave nothing between them are ignored.
Camera clipped(Camera lens, const Json& source) {
  const double near = source["znear"].number(0), far = source["zfar"].number(lens.far);
  if (near >= 0 && near <= kMaxCoordinate) lens.near = near;
  if (far > lens.near && far <= kMaxCoordinate) lens.far = far;
  return lens;
}

}  // namespace

MountedCamera camera_of(const Document& document, size_t node) {
  const Json camera = document.root()["nodes"].item(node)["camera"].follow("cameras");
  if (camera["type"].text() == "orthographic") {
    const Json half_height = camera["orthographic"]["ymag"];
    const double height = 2 * std::abs(half_height.number());
    if (height < 1e-18 || height > 1e18) half_height.fail("must be between 1e-18 and 1e18");
    return {node, clipped({.height = height}, camera["orthographic"]),
            size_for(2 * std::abs(camera["orthographic"]["xmag"].number(0)) / height)};
  }
  const Json angle = camera["perspective"]["yfov"];
  const double fov = angle.number() / radians(1);
  if (fov <= 0 || fov >= 180) angle.fail("must be between 0 and pi");
  return {node, clipped({.fov = fov}, camera["perspective"]),
          size_for(camera["perspective"]["aspectRatio"].number(0))};
}

Camera placed(Camera lens, const Transform& to_world) {
  lens.from = to_world.origin;
  lens.to = lens.from - normalize(to_world.z) * std::max(1.0, length(lens.from));
  lens.up = normalize(to_world.y);
  if (!is_finite(camera_axes(lens).x))
    throw Error("the camera has no direction: its node is scaled to nothing");
  return lens;
}

std::optional<Light> light_of(Document& document, const Json& node) {
  const Json index = node.extension("KHR_lights_punctual")["light"];
  if (!index) return std::nullopt;
  const Json lights = document.root().extension("KHR_lights_punctual")["lights"];
  const Json light = lights.item(index.index_in(lights));
  const Color strength =
      color_of(light["color"], 1) * static_cast<float>(std::clamp(light["intensity"].number(1), 0.0, 1e18));
  if (strength == Color{}) return std::nullopt;

  constexpr Vec3d kAhead{0, 0, -1};
  const std::string_view type = light["type"].text();
  if (type == "directional") return Sun{kAhead, strength};
  const double range = light["range"].number(0) > 0 ? light["range"].number() : PointLight().range;
  if (type == "point") return PointLight{.intensity = strength, .range = range};
  if (type != "spot") {
    document.leave_out("lights of an unknown type");
    return std::nullopt;
  }
  const double outer = std::clamp(light["spot"]["outerConeAngle"].number(radians(45)), 1e-3, radians(90));
  const double inner = std::clamp(light["spot"]["innerConeAngle"].number(0), 0.0, outer);
  return PointLight{.intensity = strength,
                    .direction = kAhead,
                    .angle = outer / radians(1),
                    .softness = 1 - inner / outer,
                    .range = range};
}

}  // namespace raywright::gltf
