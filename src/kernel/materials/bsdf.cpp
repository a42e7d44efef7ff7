// The one place that knows every kind of material.
#include "kernel/materials/bsdf.h"

namespace raywright {

RW_KERNEL_CALL Bsdf::Bsdf(const World& world, const Vertex& vertex) : kind_(kind_at(world, vertex)) {}

RW_KERNEL_CALL Bsdf::Kind Bsdf::kind_at(const World& world, const Vertex& vertex) {
  const MaterialValues& material = vertex.values();
  const Vec3f out = vertex.out;
  const auto glass = [&] {
    // The table is for this material in air.
    const bool in_air = (vertex.side > 0 ? vertex.medium : vertex.beyond) == nullptr;
    const auto losses = in_air ? vertex.surface.material->glass_losses : std::span<const GlassLoss>();
    return GlassBsdf(out, vertex.eta, vertex.color, material.roughness, losses, vertex.side < 0);
  };
  switch (material.kind) {
    case Material::Kind::kDiffuse: break;
    case Material::Kind::kUnlit: return MirrorBsdf{out, {}};
    case Material::Kind::kGlass: return glass();
    case Material::Kind::kMirror: return MirrorBsdf{out, vertex.color};
    case Material::Kind::kTranslucent: return TranslucentBsdf(vertex.color, material.transmit);
    case Material::Kind::kPhong: return PhongBsdf(out, material, vertex.color, vertex.eta);
    case Material::Kind::kPbr: {
      const Tables& tables = *world.tables;
      if (!LayeredBsdf::is_needed_for(material))
        return PbrBsdf(tables.ggx_albedo, out, gloss_of(material), vertex.color);
      return LayeredBsdf(tables.ggx_albedo, tables.sheen_albedo, out, material, vertex.color, glass(),
                         vertex.coat_normal(world));
    }
  }
  return DiffuseBsdf{vertex.color};
}

RW_KERNEL_CALL Response Bsdf::respond(Vec3f in) const {
  return std::visit([&](const auto& kind) { return kind.respond(in); }, kind_);
}

RW_KERNEL_CALL Scatter Bsdf::sample(Vec2f u) const {
  return std::visit([&](const auto& kind) { return kind.sample(u); }, kind_);
}

}  // namespace raywright
