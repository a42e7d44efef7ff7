#include "studio/finish.h"

#include <array>

#include "scene/rewriting.h"

namespace raywright {
namespace {

/// By Finish::Kind.
constexpr std::array kRoughnesses{0.75F, 0.42F, 0.1F, 0.36F};
/// Silk filament is full of flakes that mirror in its own colour.
constexpr float kSilkMetallic = 0.65F;

void set_roughness(Material& material, float roughness, bool is_silk) {
  AnyBsdf& bsdf = material.bsdf;
  // These have no roughness to set.
  if (std::holds_alternative<Diffuse>(bsdf) || std::holds_alternative<Phong>(bsdf)) bsdf = Pbr{};
  if (std::holds_alternative<Mirror>(bsdf)) bsdf = PbrBase{.metallic = 1};
  if (auto* pbr = std::get_if<Pbr>(&bsdf)) {
    pbr->base.roughness = pbr->clear_coat_roughness = roughness;
    if (is_silk && pbr->transmission.value == 0 && pbr->base.metallic != 1)
      pbr->base.metallic = kSilkMetallic;
  }
  std::visit(
      [&](auto& kind) {
        if constexpr (requires { kind.roughness.slot; }) kind.roughness = roughness;
      },
      bsdf);
}

}  // namespace

Material refinished(Material material, const Finish& finish, const PrintLayers& layers) {
  if (material.emits() || material.is_boundary()) return material;
  return changed(std::move(material), [&](Material& own) {
    own.layers = layers;
    if (finish.roughness || finish.kind) {
      set_roughness(own,
                    finish.roughness ? *finish.roughness : kRoughnesses[static_cast<size_t>(*finish.kind)],
                    finish.kind == Finish::Kind::kSilk);
    }
  });
}

NodePtr Refinisher::operator()(const NodePtr& root) {
  const auto is_forgotten = [](const auto& entry) { return entry.first.use_count() == 1; };
  std::erase_if(meshes_, is_forgotten);
  std::erase_if(materials_, is_forgotten);
  return rewritten(root, Operands::kChange, [&](const NodePtr& node) {
    return edited(*node, [&](Node& copy) {
      copy.material = copy_of(node->material);
      if (auto* mesh = std::get_if<MeshPtr>(&copy.shape)) *mesh = copy_of(*mesh);
      if (auto* surface = std::get_if<Shared<Subdivision>>(&copy.shape)) {
        Subdivision own = **surface;
        own.cage = copy_of(own.cage);
        if (own.cage != (*surface)->cage) *surface = std::make_shared<const Subdivision>(std::move(own));
      }
    });
  });
}

MaterialPtr Refinisher::copy_of(const MaterialPtr& material) {
  if (!material) return nullptr;
  MaterialPtr& copy = materials_[material];
  return copy ? copy : copy = std::make_shared<const Material>(refinished(*material, finish_, layers_));
}

MeshPtr Refinisher::copy_of(const MeshPtr& mesh) {
  if (mesh->materials.empty()) return mesh;
  MeshPtr& copy = meshes_[mesh];
  if (copy) return copy;
  Mesh own = *mesh;
  for (MaterialPtr& material : own.materials) material = copy_of(material);
  return copy = std::make_shared<const Mesh>(std::move(own));
}

}  // namespace raywright
