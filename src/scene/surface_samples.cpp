#include "scene/surface_samples.h"

#include "image/levels.h"
#include "math/random.h"
#include "scene/extent.h"
#include "scene/placement.h"

namespace raywright {
namespace {

/// The nearest pixel of a plain image. Any other texture counts as a middle grey.
Color texture_color(const Texture& texture, Vec2f uv) {
  if (!texture.image) return Color::all(0.4F);
  const Vec2f place = std::get<ImageTexture>(texture.node).layout.place_of(TexturePointOf<float>{uv, uv});
  const MipLevel& image = texture.image->first_level().front();
  const auto pixel = [](float share, int count) {
    return static_cast<size_t>(std::clamp(static_cast<int>(share * static_cast<float>(count)), 0, count - 1));
  };
  const size_t i =
      pixel(1 - place.y, image.size.height) * image.size.width + pixel(place.x, image.size.width);
  return image.bytes.empty() ? image.floats[i] : to_linear(image.bytes[i]).color;
}

SurfaceSample sample_of(const Material* own, double area, Vec3d normal = {}, Vec2f uv = {}) {
  static const Material kPlain;
  const Material& material = own != nullptr ? *own : kPlain;
  const TexturePtr texture = material.textures[material.color].texture;
  const BsdfTraits traits = material.bsdf_traits();
  return {area, normal, texture ? material.color.value * texture_color(*texture, uv) : material.real_color(),
          traits.has_matte_lobe && !traits.is_clear && !material.emits(),
          traits.is_clear && material.interior.scattering == Color{}};
}

class SurfaceSampling {
 public:
  /// Each shape that is visited stands for `weight` of them.
  void visit(const Node& node, const Placement& parent, size_t count, double weight) {
    const Placement placement = parent.of(node);
    if (placement.has_shape()) add(placement, count, weight);
    const size_t children = node.children.size(), visited = std::min(children, count);
    for (size_t i = 0; i < visited; ++i) {
      visit(*node.children[i * children / visited], placement, count / visited,
            weight * static_cast<double>(children) / static_cast<double>(visited));
    }
  }

  std::vector<SurfaceSample> samples;

 private:
  void add(const Placement& placement, size_t count, double weight) {
    const auto* shape = std::get_if<MeshPtr>(placement.shape);
    if (shape == nullptr) {
      if (std::holds_alternative<Shared<PointCloud>>(*placement.shape)) return;
      const Bounds3d box = boxes_.of(*placement.shape, placement.to_world);
      const Vec3d size = box.size();
      if (box.empty()) return;
      return samples.push_back(sample_of(placement.material, weight * dot(size, {size.y, size.z, size.x})));
    }
    // A few large faces may be most of a mesh, so even a small share of the samples is not just one.
    constexpr size_t kFewest = 32;
    const Mesh& mesh = **shape;
    const size_t faces = mesh.face_count(), taken = std::min(faces, std::max(count, kFewest));
    const Transform carry = placement.to_world.cofactors();
    for (size_t i = 0; i < taken; ++i) {
      const size_t first = i * faces / taken, run = (i + 1) * faces / taken - first;
      const size_t face = first + hash(static_cast<uint32_t>(i), 0) % run;
      const Vec3d area = carry.vector(mesh.area_vector_of(face));
      // The hull that draws an outline is hardly seen.
      const Material* own = placement.replaces_materials ? nullptr : mesh.material_of(face);
      if (!(length(area) > 0) || (own != nullptr && own->camera_only)) continue;
      const double count_for = weight * static_cast<double>(run);
      SurfaceSample& sample = samples.emplace_back(
          face_sample(placement, mesh, face, own, length(area) * count_for, normalize(area)));
      sample.position = placement.to_world.point(mesh.bounds_of(face).center());
      sample.faces = count_for;
    }
  }

  static SurfaceSample face_sample(const Placement& placement, const Mesh& mesh, size_t face,
                                   const Material* own, double area, Vec3d normal) {
    const auto mean = [&](const auto& attribute) {
      const size_t start = mesh.face_start(face);
      const auto at = [&](size_t corner) { return attribute.at(corner, mesh.corners[corner]); };
      return (at(start) + at(start + 1) + at(start + 2)) * (1.0F / 3);
    };
    SurfaceSample sample = sample_of(own != nullptr ? own : placement.material, area, normal,
                                     mesh.uvs.empty() ? Vec2f{} : mean(mesh.uvs));
    if (!placement.replaces_materials && !mesh.colors.empty())
      sample.albedo = own != nullptr ? sample.albedo * mean(mesh.colors) : mean(mesh.colors);
    return sample;
  }

  BoundsCache boxes_;
};

}  // namespace

std::vector<SurfaceSample> sample_surface(const Node& node, size_t count) {
  SurfaceSampling sampling;
  sampling.visit(node, {}, count, 1);
  return std::move(sampling.samples);
}

}  // namespace raywright
