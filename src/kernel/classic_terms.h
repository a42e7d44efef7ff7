// Any material in the terms of the classic methods.
#pragma once

#include "kernel/vertex.h"
#include "math/visit.h"

namespace raywright {

/// Of the vertex's BSDF alone.
RW_KERNEL ClassicTerms bsdf_terms(const Vertex& vertex) {
  if (vertex.is_black()) return {};
  return visit_kind([&](const auto& kind) { return kind.classic(vertex); }, vertex.surface.material->bsdf);
}

/// The mean over a blend's parts, where choosing one would speckle a picture that has one ray a pixel.
RW_KERNEL ClassicTerms blended_terms(const Vertex& vertex) {
  const World& world = vertex.world();
  SurfacePoint surface = vertex.surface;
  ClassicTerms sum;
  float total = 0;
  for (const WorldBlendPart& part : vertex.blend->parts) {
    surface.material = &world.materials[part.material];
    const float weight =
        surface.weight_of(world, *vertex.blend, part, surface.normal * vertex.side) * surface.alpha(world);
    total += weight;
    const ClassicTerms own = bsdf_terms({world, surface, -vertex.frame.to_world(vertex.out)});
    sum.diffuse += own.diffuse * weight;
    sum.diffuse_transmission += own.diffuse_transmission * weight;
    sum.mirror += own.mirror * weight;
    sum.shininess = mix(sum.shininess, own.shininess,
                        share_of(max_component(own.highlight) * weight, max_component(sum.highlight)));
    sum.highlight += own.highlight * weight;
    sum.emission += surface.emission(world, surface.normal * vertex.side) * weight;
  }
  for (Color* term : {&sum.diffuse, &sum.diffuse_transmission, &sum.mirror, &sum.highlight, &sum.emission})
    *term *= total > 0 ? 1 / total : 0;
  return sum;
}

/// Whether rays that meet the surface at one place may fare differently.
RW_KERNEL bool is_left_to_chance(const Vertex& vertex) {
  return (vertex.alpha > 0 && vertex.alpha < 1) ||
         (vertex.blend != nullptr && (vertex.blend->uses_alpha || vertex.blend->is(MaterialTrait::kClear)));
}

RW_KERNEL ClassicTerms classic_terms(const Vertex& vertex) {
  // Whether a ray is refracted is left to the part that it chose.
  const bool is_blended = vertex.blend != nullptr && !vertex.blend->is(MaterialTrait::kClear);
  ClassicTerms terms = is_blended ? blended_terms(vertex) : bsdf_terms(vertex);
  if (is_blended) return terms;
  if (vertex.is(MaterialTrait::kEmissive))
    terms.emission = vertex.surface.emission(vertex.world(), vertex.surface.normal * vertex.side);
  const Medium& interior = vertex.surface.material->interior;
  if (!vertex.is(MaterialTrait::kRefracting) || interior.scattering == Color{} || vertex.side < 0)
    return terms;
  // A solid that scatters within is shown as matte, with the colour of a thick piece of it (van de Hulst
  // 1980).
  for (int i = 0; i < 3; ++i) {
    const float total = interior.absorption[i] + interior.scattering[i];
    const float s = total > 0 ? std::sqrt(interior.absorption[i] / total) : 0;
    terms.diffuse[i] += 0.9F * terms.clear[i] * (1 - s) * (1 - 0.139F * s) / (1 + 1.17F * s);
  }
  terms.clear = {};
  return terms;
}

}  // namespace raywright
