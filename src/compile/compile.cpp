#include "compile/compile.h"

#include <deque>
#include <map>
#include <unordered_set>

#include "base/parallel.h"
#include "compile/build_context.h"
#include "compile/csg.h"
#include "compile/curve.h"
#include "compile/emitters.h"
#include "compile/environment.h"
#include "compile/glowing_meshes.h"
#include "compile/media.h"
#include "compile/mesh.h"
#include "compile/motion.h"
#include "compile/sharing.h"
#include "compile/subdivision/patches.h"
#include "compile/vast_triangles.h"
#include "kernel/shapes/csg.h"

namespace raywright {
namespace {

/// The middle of the typical shape, so that neither a vast floor nor a stray speck pulls it away.
Vec3d median_of(std::vector<Vec3d> centers) {
  Vec3d median;
  std::erase_if(centers, [](Vec3d center) { return !is_finite(center); });
  for (int axis = 0; axis < 3 && !centers.empty(); ++axis) {
    const auto middle = centers.begin() + std::ssize(centers) / 2;
    std::ranges::nth_element(centers, middle, {}, [&](Vec3d center) { return center[axis]; });
    median[axis] = (*middle)[axis];
  }
  return median;
}

/// Each takes a part of its own, which is larger than a shape.
constexpr int kMostQuadsAsTriangles = 1024;

const MeshPtr& unit_quad() {
  static const MeshPtr kQuad = [] {
    Mesh quad{};
    quad.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    quad.corners = {0, 1, 2, 0, 2, 3};
    quad.uvs.values = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    quad.crease_angle = 0;
    return std::make_shared<const Mesh>(std::move(quad));
  }();
  return kQuad;
}

struct PlacedMesh {
  MeshPtr mesh;
  Placement placement;
  uint32_t part;
  Storage storage{};
  std::optional<CompiledMesh> compiled{};
};

/// What goes into one BVH.
struct BvhContents {
  /// Whether it is the world's own BVH, the only one that may hold instances.
  bool top;
  std::deque<PlacedMesh> meshes{};
  std::vector<BvhItem> items{};
  std::vector<BvhCapsule> capsules{};
};

class SceneCompiler {
 public:
  SceneCompiler(const Scene& scene, Sharing::Policy policy, bool for_picture, const CompileOptions& options,
                CompiledWorld& result, MadeShapes earlier = {})
      : scene_(with_grids_placed(scene)),
        world_(result.world),
        compile_cache_(*(result.compile_cache = std::make_shared<CompileCache>())),
        context_(result, options, std::move(earlier)),
        sharing_(*scene_.root, policy),
        patches_(result.storage, result.bvhs),
        emitters_(compile_cache_.glowing),
        quads_left_(for_picture ? kMostQuadsAsTriangles : 0) {}

  /// All but what `relight` does.
  MadeShapes compile() && {
    std::vector<const Mesh*> meshes;
    list_meshes(*scene_.root, meshes);
    context_.boxes.prepare(meshes);
    std::vector<Vec3d> centers;
    list_centers(*scene_.root, {}, centers);
    world_.origin = median_of(std::move(centers));
    focus_ = scene_.focus;
    if (focus_) {
      // From this far off, the focus would lose ten of its 24 bits.
      constexpr double kFarInRadii = 1024;
      if (length(world_.origin - focus_->center) > kFarInRadii * focus_->radius)
        world_.origin = focus_->center;
      focus_->center -= world_.origin;
    }
    const Transform recentre = Transform::translation(-world_.origin);

    BvhContents top{.top = true};
    add(*scene_.root, {.to_world = recentre}, top);
    Storage& storage = context_.storage;
    const Bvh bvh = build_bvh(compile_meshes(top), top.items, context_.bvhs, top.capsules, context_.rays);
    world_.geometry.root = bvh.root;
    world_.bounds = bvh.bounds;
    world_.ray_offset = scene_.ray_offset;
    world_.media = compile_media(scene_, recentre, context_, compile_cache_.lone_media);
    if (scene_.medium) world_.media.around = &storage.share(transformed(scene_.medium, recentre));
    compile_cache_.lone_media_entered = holds_eye_or_light(compile_cache_.lone_media, scene_, recentre);
    world_.geometry.block = context_.bvhs.data();
    world_.geometry.instances = storage.keep(std::move(instances_));
    world_.geometry.shape_count = shapes_.size();
    world_.geometry.shapes = storage.keep(std::move(shapes_)).data();
    world_.parts = storage.keep(std::move(context_.parts));
    world_.instanced_emitters = instanced_emitters_.take_trees(storage);
    context_.materials.finish(world_);
    compile_cache_.patches = patches_.finish();
    world_.patches = compile_cache_.patches.get();
    return std::move(context_.made);
  }

 private:
  /// A shape or a group, with the material that it inherits.
  using ShapeAndMaterial = std::tuple<const void*, const Material*, bool, uint32_t>;

  struct GroupBvh {
    Bvh bvh;
    Vec3d center;
    EmitterList::Tree emitters{};
  };

  static Scene with_grids_placed(Scene scene) {
    scene.root = with_placed_grids(scene.root);
    return scene;
  }

  EmitterList& emitters_of(const BvhContents& bvh) { return bvh.top ? emitters_ : instanced_emitters_; }

  void list_meshes(const Node& node, std::vector<const Mesh*>& meshes) const {
    if (const auto* mesh = std::get_if<MeshPtr>(&node.shape)) meshes.push_back(mesh->get());
    if (node.children.empty() || sharing_.is_instanced(node)) return;
    for (const NodePtr& child : node.children) list_meshes(*child, meshes);
  }

  void list_centers(const Node& node, const Transform& parent, std::vector<Vec3d>& centers) {
    if (node.children.empty() || sharing_.is_instanced(node)) {
      centers.push_back(parent.point(context_.boxes.of(node).center()));
      return;
    }
    for (const NodePtr& child : node.children) list_centers(*child, parent * node.transform, centers);
  }

  void add(const Node& node, const Placement& parent, BvhContents& bvh) {
    const Placement placement = parent.of(node);
    const Motion outer = motion_;
    const bool may_be_instance = bvh.top && has_volume(placement);
    const auto box = [&] { return parent.to_world.bounds(context_.boxes.of(node)); };
    if (may_be_instance && sharing_.moves(node))
      motion_.keys = context_.storage.keep(motion_keys(*node.trajectory, parent.to_world, outer.keys, box()));
    if (may_be_instance && ((is_moving(bvh) && sharing_.moves_whole(node)) ||
                            (sharing_.is_instanced(node) && !(focus_ && is_vast(box(), *focus_))))) {
      add_group_instance(node, placement, bvh);
    } else {
      add_contents(node, placement, bvh);
    }
    motion_ = outer;
  }

  /// Then all must go into instances.
  bool is_moving(const BvhContents& bvh) const { return bvh.top && !motion_.keys.empty(); }

  void add_contents(const Node& node, const Placement& placement, BvhContents& bvh) {
    if (placement.has_shape()) {
      Placement own = placement;
      own.to_world = settled(placement, context_.boxes);
      add_shape(node, own, bvh);
    }
    for (const NodePtr& child : node.children) add(*child, placement, bvh);
  }

  void add_shape(const Node& node, const Placement& placement, BvhContents& bvh) {
    if (sharing_.is_diced(node.shape) && !emits(placement.material) && has_volume(placement)) {
      const Subdivision& surface = *std::get<Shared<Subdivision>>(node.shape);
      const PatchList::Entry& faces = patches_.place(surface, placement);
      add_instance({faces.bvh, faces.center}, placement,
                   context_.add_part(faces.part, *surface.cage, placement), bvh);
    } else if (const MeshPtr mesh = context_.mesh_of(node.shape)) {
      add_mesh(mesh, placement, bvh);
    } else if (is_moving(bvh) && has_volume(placement)) {
      add_group_instance(lone_shapes_.emplace_back(Node{.shape = node.shape}), placement, bvh);
    } else if (is_as_good_as_triangles(placement)) {
      add_triangles(unit_quad(), placement, emits(placement.material), bvh);
    } else if (const auto* csg = std::get_if<Shared<Csg>>(&node.shape)) {
      const auto [entry, added] = solids_.try_emplace(
          {csg->get(), placement.material, placement.replaces_materials, placement.part_id});
      if (added) entry->second = compile_csg(**csg, placement, context_);
      if (entry->second) add_piece(*entry->second, placement, bvh);
    } else if (const auto* cloud = std::get_if<Shared<PointCloud>>(&node.shape)) {
      add_points(*cloud, placement, bvh);
    } else {
      for (const Piece& piece : context_.pieces_of(node.shape)) add_piece(piece, placement, bvh);
    }
  }

  void add_points(const Shared<PointCloud>& cloud, Placement placement, BvhContents& bvh) {
    const bool painted = cloud->has_colors && !placement.replaces_materials;
    if (cloud->material && !placement.replaces_materials) placement.material = cloud->material.get();
    placement.to_world = placement.to_world * Transform::translation(cloud->origin);
    const std::span<const PointRun> runs = context_.runs_of(cloud, painted);
    for (size_t i = 0; i < runs.size(); ++i)
      add_piece({&runs[i], {to_double(cloud->boxes[i].lower), to_double(cloud->boxes[i].upper)}}, placement,
                bvh);
  }

  static bool has_volume(const Placement& placement) {
    return is_finite(placement.to_world.inverse().origin);
  }

  void add_piece(const Piece& piece, const Placement& placement, BvhContents& bvh) {
    const auto number = static_cast<uint32_t>(shapes_.size());
    PlacedShape shape{placement.to_world.inverse(), piece.primitive, context_.materials.index_of(placement)};
    if (!is_finite(shape.to_object.origin)) return;
    if (const auto* const* curve = std::get_if<const CurveView*>(&piece.primitive);
        curve != nullptr && std::holds_alternative<Hair>(context_.materials[shape.material].bsdf))
      shape.primitive =
          &context_.storage.keep_one(CurveView{(*curve)->segments, (*curve)->runs, /*is_hollow=*/true});
    if (const WorldMaterial& material = brightest_material(shape); material.emits() && !material.is_unlit) {
      shape.emitter = emitters_of(bvh).add_shape(number, shape, piece.bounds, material);
    }
    shapes_.push_back(shape);
    if (const auto* curve = std::get_if<const CurveView*>(&piece.primitive);
        curve != nullptr && is_worth_covering(**curve))
      return cover_curve(**curve, placement.to_world, NodeRef::to(NodeRef::kShape, number), bvh.capsules);
    Bounds3d box = placement.to_world.bounds(piece.bounds);
    if (is_simple(*placement.shape)) box = context_.boxes.of(*placement.shape, placement.to_world);
    bvh.items.push_back({round_outwards(box), NodeRef::to(NodeRef::kShape, number)});
  }

  /// A long curve has a hierarchy of its own, which serves its copies, so that they take no more memory.
  bool is_worth_covering(const CurveView& curve) {
    constexpr size_t kFewSegments = 8;
    return curve.segments.size() <= kFewSegments || long_curves_.insert(&curve).second;
  }

  const WorldMaterial& brightest_material(const PlacedShape& shape) const {
    const MaterialList& materials = context_.materials;
    const auto* const* program = std::get_if<const CsgProgram*>(&shape.primitive);
    if (program == nullptr) return materials[shape.material];
    const auto brightness = [&](const CsgOperand& operand) {
      return materials[operand.shape.material].brightness;
    };
    return materials[std::ranges::max_element((*program)->operands, {}, brightness)->shape.material];
  }

  void add_mesh(const MeshPtr& mesh, const Placement& placement, BvhContents& bvh) {
    const bool emitter = emits(placement.material) || emits(*placement.shape);
    if (bvh.top && !is_moving(bvh) && holds_vast(placement)) {
      std::optional<Mesh> divided = divide_vast_triangles(*mesh, placement.to_world, *focus_);
      return add_triangles(divided ? std::make_shared<const Mesh>(std::move(*divided)) : mesh, placement,
                           emitter, bvh);
    }
    if (bvh.top && (is_moving(bvh) || sharing_.is_instanced(*placement.shape)) && has_volume(placement)) {
      const MeshBvh& own = context_.bvh_of(mesh);
      const uint32_t part = context_.add_part(own.part, *mesh, placement);
      return add_instance(
          {own.bvh, own.center, emitter ? glowing_meshes_.tree_of(mesh, part) : EmitterList::Tree{}},
          placement, part, bvh);
    }
    add_triangles(mesh, placement, emitter, bvh);
  }

  bool holds_vast(const Placement& placement) {
    return focus_ && is_vast(context_.boxes.of(*placement.shape, placement.to_world), *focus_);
  }

  /// Triangles are quicker to trace and to shade. A quad that faces along an axis is as flat in floats as it
  /// was, and an emitter is never seen from close by.
  bool is_as_good_as_triangles(const Placement& placement) {
    if (!std::holds_alternative<Quad>(*placement.shape) || !has_volume(placement) || holds_vast(placement))
      return false;
    const Vec3d normal = abs(cross(placement.to_world.x, placement.to_world.y));
    const bool along_axis = max_component(normal) == normal.x + normal.y + normal.z;
    return (along_axis || emits(placement.material)) && quads_left_-- > 0;
  }

  void add_triangles(const MeshPtr& mesh, const Placement& placement, bool emitter, BvhContents& bvh) {
    PlacedMesh& placed =
        bvh.meshes.emplace_back(PlacedMesh{mesh, placement, context_.add_part({}, *mesh, placement)});
    if (!emitter) return;
    // Emitters are numbered in the scene's order, so these cannot wait for the rest.
    compile_placed(placed);
    add_triangle_emitters(*placed.compiled, placed.part, 0, context_, emitters_of(bvh));
  }

  void compile_placed(PlacedMesh& placed) {
    if (placed.compiled) return;
    placed.compiled = compile_mesh(*placed.mesh, placed.placement.to_world, placed.storage, context_.shades);
    context_.fill_in_part(placed.part, placed.compiled->part, placed.placement);
  }

  /// Side by side, as most are too small to keep several threads busy.
  std::vector<BvhTriangles> compile_meshes(BvhContents& bvh) {
    parallel_for_uneven(bvh.meshes.size(), [&](size_t i) { compile_placed(bvh.meshes[i]); });
    std::vector<BvhTriangles> triangles;
    for (PlacedMesh& placed : bvh.meshes) {
      triangles.push_back(placed.compiled->as_part(placed.part));
      context_.storage.take(std::move(placed.storage));
    }
    return triangles;
  }

  void add_group_instance(const Node& group, const Placement& placement, BvhContents& bvh) {
    const auto [entry, added] =
        groups_.try_emplace({&group, placement.material, placement.replaces_materials, placement.part_id});
    if (added) {
      const Vec3d center = group.transform.inverse().point(context_.boxes.of(group).center());
      if (!is_finite(center)) return;
      Placement own = placement;
      own.to_world = Transform::translation(-center);
      BvhContents contents{.top = false};
      add_contents(group, own, contents);
      const std::vector<BvhTriangles> triangles = compile_meshes(contents);
      entry->second = {build_bvh(triangles, contents.items, context_.bvhs, contents.capsules,
                                 context_.rays_for_instance(triangles)),
                       center, instanced_emitters_.build_tree()};
    }
    add_instance(entry->second, placement, 0, bvh);
  }

  void add_instance(const GroupBvh& shared, const Placement& placement, uint32_t first_part,
                    BvhContents& bvh) {
    if (shared.bvh.bounds.empty()) return;
    const Transform to_world = placement.to_world * Transform::translation(shared.center);
    const auto number = static_cast<uint32_t>(instances_.size());
    const Bounds3d box = swept_bounds(placed_bounds(shared.bvh.root, context_.bvhs, to_world), motion_.keys);
    if (!motion_.keys.empty() && !is_finite(to_float(box.size()))) return;
    bvh.items.push_back({round_outwards(box), NodeRef::to(NodeRef::kInstance, number)});
    instances_.push_back({to_world.inverse(), shared.bvh.root, first_part, motion_, to_world,
                          emitters_.add_instance(number, to_world, motion_, shared.emitters)});
    world_.moves = world_.moves || !motion_.keys.empty();
  }

  const Scene scene_;
  World& world_;
  CompileCache& compile_cache_;
  BuildContext context_;
  Sharing sharing_;
  PatchList patches_;
  EmitterList& emitters_;
  EmitterList instanced_emitters_;
  GlowingMeshes glowing_meshes_{context_, instanced_emitters_};
  /// The scene's, from the world's origin.
  std::optional<Focus> focus_;
  /// Only a picture can do with triangles for quads.
  int64_t quads_left_;
  /// Of the node that is being added.
  Motion motion_;
  /// Shapes that move, each as a group of its own.
  std::deque<Node> lone_shapes_;
  std::vector<Instance> instances_;
  std::vector<PlacedShape> shapes_;
  std::unordered_set<const CurveView*> long_curves_;
  std::map<ShapeAndMaterial, GroupBvh> groups_;
  std::map<ShapeAndMaterial, std::optional<Piece>> solids_;
};

void change_environment(const Environment& environment, World& world, CompileCache& kept) {
  const auto* environment_map = std::get_if<EnvironmentMap>(&environment);
  const auto* earlier = std::get_if<EnvironmentMap>(&kept.environment);
  if (environment_map != nullptr && earlier != nullptr && environment_map->image == earlier->image) {
    adjust_environment_map(*environment_map, world.environment.environment_map);
    return;
  }
  kept.environment = environment;
  kept.environment_storage = {};
  world.environment = compile_environment(environment, kept.environment_storage);
}

}  // namespace

CompiledWorld compile(const Scene& scene, const std::optional<Viewpoint>& viewpoint, CompileOptions options) {
  CompiledWorld result;
  const Sharing::Policy policy{.instancing = options.instancing, .dicing = viewpoint && !options.dices_ahead};
  SceneCompiler(scene, policy, viewpoint.has_value(), options, result).compile();
  relight(result, scene, viewpoint);
  return result;
}

CompiledWorld compile_moving(const Scene& scene, const Viewpoint& viewpoint, CompiledWorld earlier,
                             CompileOptions options) {
  // Each frame leaves BVHs behind in the block. Starting afresh once they outweigh the rest keeps memory
  // flat, and at most doubles the work of building them.
  constexpr size_t kSpareBytes = size_t{4} << 20;
  CompiledWorld result;
  MadeShapes made;
  size_t fresh_bytes = earlier.compile_cache ? earlier.compile_cache->fresh_bvh_bytes : 0;
  if (fresh_bytes > 0 && earlier.bvhs.size() < 2 * fresh_bytes + kSpareBytes) {
    result.bvhs = std::move(earlier.bvhs);
    made = std::move(earlier.compile_cache->shapes);
  } else {
    fresh_bytes = 0;
  }
  earlier = {};
  const size_t inherited_bytes = result.bvhs.size();
  const Sharing::Policy policy{
      .instancing = options.instancing, .dicing = !options.dices_ahead, .moving = true};
  made = SceneCompiler(scene, policy, /*for_picture=*/true, options, result, std::move(made)).compile();
  result.compile_cache->inherited_bvh_bytes = inherited_bytes;
  result.compile_cache->shapes = std::move(made);
  result.compile_cache->fresh_bvh_bytes = fresh_bytes > 0 ? fresh_bytes : result.bvhs.size();
  relight(result, scene, viewpoint);
  return result;
}

bool relight(CompiledWorld& compiled, const Scene& scene, const std::optional<Viewpoint>& viewpoint) {
  World& world = compiled.world;
  CompileCache& kept = *compiled.compile_cache;
  const Transform recentre = Transform::translation(-world.origin);
  if (holds_eye_or_light(kept.lone_media, scene, recentre) != kept.lone_media_entered) return false;
  if (viewpoint) look_from(*viewpoint, world);
  if (kept.patches && viewpoint)
    kept.patches->look_from({recentre.point(viewpoint->eye), viewpoint->pixel_angle, viewpoint->pixel_size});
  EmitterList emitters = kept.glowing;
  emitters.add(scene.lights, recentre);
  kept.emitter_storage = {};
  world.emitters = {};
  world.suns = {};
  emitters.finish(world, kept.emitter_storage);
  change_environment(scene.environment, world, kept);
  return true;
}

void look_from(const Viewpoint& viewpoint, World& world) {
  world.eye = to_float(viewpoint.eye - world.origin);
  world.pixel_size = static_cast<float>(viewpoint.pixel_size);
  world.pixel_angle = static_cast<float>(viewpoint.pixel_angle);
}

Viewpoint viewpoint_of(const Camera& camera, Size size) {
  if (camera.height) return {.eye = camera.from, .pixel_size = *camera.height / size.height};
  return {.eye = camera.from, .pixel_angle = radians(camera.fov) / size.height};
}

View compile_view(const Camera& camera, Size size, const World& world) {
  const Frame<double> axes = camera_axes(camera);
  const Vec2d middle = place_straight_ahead(camera, size.width, size.height);
  const auto& [travel, turn, reach] = camera.motion;
  return {.eye = to_float(camera.from - world.origin),
          .axes = {to_float(axes.x), to_float(axes.y), to_float(axes.z)},
          .size = size,
          .pixel = static_cast<float>(view_height(camera) / size.height),
          .orthographic = camera.height.has_value(),
          .lens_radius = static_cast<float>(camera.aperture / 2),
          .focus = static_cast<float>(camera.focus.value_or(length(camera.to - camera.from))),
          .near = static_cast<float>(camera.near),
          .far = static_cast<float>(camera.far),
          .middle = {static_cast<float>(middle.x), static_cast<float>(middle.y)},
          .motion = {to_float(travel), to_float(turn.axis), static_cast<float>(turn.degrees / 360),
                     static_cast<float>(reach)},
          .is_blurred = world.moves || camera.motion.moves()};
}

}  // namespace raywright
