#include "scene/solid.h"

#include <fmt/format.h>

#include "scene/statistics.h"

namespace raywright {

std::optional<std::string> SolidCheck::fault_of(const Shape& shape) {
  using Fault = std::optional<std::string>;
  const auto of_mesh = [&](const MeshPtr& mesh) {
    const auto [entry, added] = meshes_.try_emplace(mesh);
    if (added) {
      const Statistics facts = statistics({.root = std::make_shared<Node>(Node{.shape = mesh})});
      if (mesh->exact && !facts.closed) {
        entry->second = "a solid or shell is open: its faces do not all meet";
      } else if (facts.open_edges > 0) {
        entry->second = fmt::format("a mesh is open: {} edges have only one face", facts.open_edges);
      } else if (!facts.closed) {
        entry->second = "a mesh is open: its faces enclose nothing";
      }
    }
    return entry->second;
  };
  return std::visit(
      Overloaded{
          of_mesh, [&](const Shared<Subdivision>& surface) { return of_mesh(surface->cage); },
          [](const Disk&) { return Fault("a disk is open: it has no inside"); },
          [](const Shared<PointCloud>&) { return Fault("a point cloud is open: it has no inside"); },
          [](const Sector&) { return Fault("part of a sphere, cylinder or disk is open"); },
          [](const Quad&) { return Fault("a quad is open: it has no inside"); },
          [](const Cone& cone) { return cone.caps ? Fault() : "a cylinder or cone without caps is open"; },
          [](const Shared<Quadric>& quadric) {
            return quadric->caps ? Fault() : "a quadric without caps is open";
          },
          [](const auto&) { return Fault(); }},
      shape);
}

}  // namespace raywright
