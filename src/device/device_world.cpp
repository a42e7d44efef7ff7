// The one place that follows every pointer in a World.
#include "device/device_world.h"

#include "image/levels.h"
#include "kernel/shapes/csg.h"
#include "kernel/shapes/curve.h"
#include "kernel/shapes/exact_face.h"
#include "kernel/shapes/implicit.h"
#include "kernel/shapes/points.h"

namespace raywright {
namespace {

/// Each `copy` gives the same thing, but pointing into the arena.
class Copier {
 public:
  explicit Copier(DeviceArena& arena) : arena_(arena) {}

  template <typename T>
  std::span<const T> copy_all(std::span<const T> values) {
    std::vector<T> copies;
    copies.reserve(values.size());
    for (const T& value : values) copies.push_back(copy(value));
    return arena_.copy(copies);
  }

  Medium copy(Medium medium) {
    if (medium.grids == nullptr) return medium;
    MediumGrids grids = *medium.grids;
    for (VoxelGrid* grid : {&grids.density.grid, &grids.albedo.grid, &grids.glow.grid})
      share(grid->starts, grid->majorants, grid->values);
    medium.grids = arena_.copy_one(grids);
    return medium;
  }

 private:
  template <typename... T>
  void share(std::span<const T>&... arrays) {
    ((arrays = arena_.share(arrays)), ...);
  }

  Part copy(Part part) {
    share(part.normals, part.tangents, part.bitangents, part.uvs, part.second_uvs, part.colors, part.alphas,
          part.slots, part.emitters);
    if (part.exact != nullptr) part.exact = copy_once(part.exact);
    return part;
  }

  template <typename T>
  const T* copy_once(const T* data) {
    if (!known_.contains(data)) known_[data] = arena_.copy_one(copy(*data));
    return static_cast<const T*>(known_[data]);
  }

  ExactFaces copy(ExactFaces faces) {
    share(faces.surface_of, faces.face_of);
    faces.surfaces = copy_all(faces.surfaces);
    return faces;
  }

  brep::ExactSurface copy(brep::ExactSurface surface) {
    if (auto* spline = std::get_if<brep::SplineSurface>(&surface))
      share(spline->bases[0].knots, spline->bases[1].knots, spline->controls);
    return surface;
  }

  Instance copy(Instance instance) {
    if (!instance.motion.keys.empty()) share(instance.motion.keys);
    return instance;
  }

  MipLevel copy(MipLevel level) {
    share(level.bytes, level.floats);
    return level;
  }

  TextureStep copy(TextureStep step) {
    if (auto* image = std::get_if<ImageTexture>(&step.node)) {
      image->levels = copy_all(std::span(image->levels, image->level_count)).data();
      image->level_values = arena_.share(std::span(image->level_values, LevelTable().size())).data();
    }
    return step;
  }

  WorldMaterial copy(WorldMaterial material) {
    share(material.programs, material.parts, material.facet_tables);
    material.interior = copy(material.interior);
    if (material.exterior) material.exterior = copy(*material.exterior);
    return material;
  }

  PlacedShape copy(const PlacedShape& original) {
    PlacedShape shape = original;
    std::visit(
        Overloaded{[](auto& /*simple*/) {}, [&]<typename T>(const T*& data) { data = copy_once(data); }},
        shape.primitive);
    return shape;
  }

  static Quadric copy(const Quadric& quadric) { return quadric; }

  ImplicitView copy(ImplicitView implicit) {
    share(implicit.formula);
    return implicit;
  }

  CurveView copy(CurveView curve) {
    share(curve.segments, curve.runs);
    return curve;
  }

  PointRun copy(PointRun run) {
    share(run.points, run.gaussians);
    return run;
  }

  CsgProgram copy(const CsgProgram& program) {
    return {arena_.share(program.steps), copy_all(program.operands)};
  }
  CsgOperand copy(const CsgOperand& operand) { return {copy(operand.shape), operand.mesh, operand.part}; }

  DeviceArena& arena_;
  /// The copies of what many shapes may share.
  std::unordered_map<const void*, const void*> known_;
};

LightBvh shared_in(DeviceArena& arena, const LightBvh& tree) {
  return {arena.share(tree.emitters), arena.share(tree.nodes), arena.share(tree.leaves)};
}

}  // namespace

void DeviceWorld::copy_shapes(const World& world, std::span<const std::byte> bvhs, size_t unchanged_bytes) {
  copy_bvhs(world.geometry, bvhs, unchanged_bytes);
  plainness_ = plainness_of(world);
  Copier copier(shapes_);
  world_.origin = world.origin;
  world_.bounds = world.bounds;
  world_.moves = world.moves;
  world_.parts = copier.copy_all(world.parts);
  world_.material_slots = shapes_.share(world.material_slots);
  world_.materials = copier.copy_all(world.materials);
  world_.texture_steps = copier.copy_all(world.texture_steps);
  world_.media = {world.media.root, copier.copy_all(world.media.solids)};
  if (world.media.around != nullptr) world_.media.around = shapes_.copy_one(copier.copy(*world.media.around));
  world_.instanced_emitters = shared_in(shapes_, world.instanced_emitters);
  if (world.tables != nullptr) world_.tables = shapes_.copy_one(*world.tables);
  const Geometry& geometry = world.geometry;
  world_.geometry = {.block = block_.data(),
                     .root = geometry.root,
                     .instances = copier.copy_all(geometry.instances),
                     .shapes = copier.copy_all(std::span(geometry.shapes, geometry.shape_count)).data(),
                     .shape_count = geometry.shape_count};
  if (geometry.one_sided != nullptr) {
    world_.geometry.one_sided =
        shapes_.copy_one(OneSidedTriangles{world_.parts, shapes_.share(geometry.one_sided->slots)});
  }
  shapes_.send();
}

void DeviceWorld::copy_bvhs(const Geometry& geometry, std::span<const std::byte> bvhs,
                            size_t unchanged_bytes) {
  if (unchanged_bytes != block_.size()) {
    compressor_ = {};
    block_.resize(0);
    nodes_.resize(0);
    primitives_.resize(0);
  }
  block_.append(bvhs.subspan(block_.size()));
  const CompressedBvhs compressed = compressor_.compress(geometry);
  nodes_.append(compressed.nodes);
  primitives_.append(compressed.primitives);
  root_ = compressed.root;
}

void DeviceWorld::copy_lights(const World& world) {
  world_.ray_offset = world.ray_offset;
  world_.eye = world.eye;
  world_.pixel_size = world.pixel_size;
  world_.pixel_angle = world.pixel_angle;
  auto& [environment_map, room] = world_.environment = world.environment;
  environment_map.pixels = lights_.share(environment_map.pixels);
  environment_map.rows = lights_.share(environment_map.rows);
  environment_map.cells = lights_.share(environment_map.cells);
  environment_map.chances = lights_.share(environment_map.chances);
  room.panels = lights_.share(room.panels);
  world_.suns = {lights_.share(world.suns.lights), lights_.share(world.suns.table)};
  world_.emitters = shared_in(lights_, world.emitters);
  lights_.send();
}

}  // namespace raywright
