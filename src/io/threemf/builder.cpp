#include "io/threemf/builder.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "io/mesh_assembly.h"
#include "io/threemf/lattice.h"
#include "io/threemf/paint.h"
#include "scene/placement.h"

namespace raywright::threemf {
namespace {

constexpr std::array<uint32_t, 8> kStandInColors{0xe8e4da, 0xe0652b, 0x3a9d5d, 0xf0c419,
                                                 0xc7343b, 0x7a55b0, 0x30343b, 0xe58bb5};

/// A run of an object's triangles, with the run of vertices that they use.
Mesh copy_triangles(const Object& object, size_t first, size_t end) {
  const auto corners = std::span(object.corners).subspan(3 * first, 3 * (end - first));
  const auto [least, greatest] = std::ranges::minmax(corners);
  Mesh mesh;
  mesh.positions.assign(object.positions.begin() + least, object.positions.begin() + greatest + 1);
  mesh.corners.reserve(corners.size());
  for (const uint32_t corner : corners) mesh.corners.push_back(corner - least);
  return mesh;
}

bool divide_the_triangles(const std::vector<Volume>& volumes, const Object& object) {
  size_t reached = 0;
  for (const Volume& volume : volumes) {
    if (volume.first_triangle < reached || volume.end_triangle <= volume.first_triangle) return false;
    reached = volume.end_triangle;
  }
  return reached <= object.triangle_count();
}

}  // namespace

Builder::Builder(const ModelFile& file, const Package& package, ModelPart& root, const Project& project,
                 Contents& contents)
    : file_(file),
      package_(package),
      project_(project),
      contents_(contents),
      root_{root, {package, root, file.options.warn}} {}

NodePtr Builder::build(std::span<const size_t> items) {
  // A slicer gives each object a part, and these can be read side by side.
  std::vector<std::string> parts;
  std::set<uint32_t> seen;
  for (const size_t i : items) {
    const Reference& item = root_.part.items[i];
    parts.push_back(item.part);
    if (!item.part.empty() || !seen.insert(item.object).second) continue;
    for (const Reference& component : object_of(item.object, root_).components)
      parts.push_back(component.part);
  }
  read_parts(parts);

  std::vector<Built> placed;
  for (const size_t i : items) {
    const Reference& item = root_.part.items[i];
    placed.push_back(enclose({.name = name_of(item)}, {{place(item, root_)}}));
  }
  const Built whole = enclose({.material = filament(1)}, placed);
  return whole.node ? whole.node : std::make_shared<Node>();
}

std::string Builder::name_of(const Reference& item) const {
  const auto settings = project_.objects.find(item.object);
  if (settings != project_.objects.end() && !settings->second.name.empty()) return settings->second.name;
  const auto other = other_parts_.find(part_key(item.part));
  const auto& objects = (other != other_parts_.end() ? other->second : root_.part).objects;
  const auto object = objects.find(item.object);
  if (object != objects.end() && !object->second.name.empty()) return object->second.name;
  return fmt::format("object {}", item.object);
}

void Builder::read_parts(const std::vector<std::string>& names) {
  std::vector<std::pair<std::string, ModelPart*>> unread;
  for (const std::string& name : names) {
    if (name.empty()) continue;
    const auto [entry, is_new] = other_parts_.try_emplace(part_key(name));
    if (!is_new) continue;
    ModelPart& part = entry->second;
    other_sources_.emplace(entry->first, Source{part, {package_, part, file_.options.warn}});
    unread.emplace_back(name, &part);
  }
  parallel_for(unread.size(), 1, [&](size_t i) {
    *unread[i].second = read_model_part(package_, unread[i].first, root_.part.unit);
  });
}

Builder::Source& Builder::source_of(const Reference& reference, Source& holder) {
  if (reference.part.empty()) return holder;
  read_parts({reference.part});
  return other_sources_.at(part_key(reference.part));
}

Object& Builder::object_of(uint32_t id, const Source& source) {
  const auto found = source.part.objects.find(id);
  if (found == source.part.objects.end())
    throw Error(source.part.place, fmt::format("object {} is used, but is missing", id));
  return found->second;
}

Builder::Built Builder::place(const Reference& reference, Source& holder) {
  Source& source = source_of(reference, holder);
  const Transform to_unit = Transform::scaling(Vec3d::all(source.part.unit.metres / holder.part.unit.metres));
  return enclose({.transform = reference.transform * to_unit}, {{build_object(reference.object, source)}});
}

Builder::Built Builder::build_object(uint32_t id, Source& source) {
  Object& object = object_of(id, source);
  const auto [entry, is_new] = source.built.try_emplace(id);
  if (entry->second) return *entry->second;
  if (!is_new) throw Error(source.part.place, fmt::format("object {} holds itself: there is a cycle", id));
  check_limit(++open_objects_, kMaxComponentDepth, "levels of nested components", file_);

  const auto found = project_.objects.find(id);
  const ObjectSettings* settings =
      &source == &root_ && found != project_.objects.end() ? &found->second : nullptr;
  std::vector<Built> members;
  if (object.operation) {
    for (const Reference& operand : object.components) members.push_back(place(operand, source));
    members = {combine(*object.operation, members)};
  } else if (!object.components.empty()) {
    members = cut_negatives(component_pieces(object, settings, source));
  } else {
    const Built lattice = object.lattice ? build_lattice(object, source) : Built{};
    members = cut_negatives(mesh_pieces(object, settings, source));
    members.push_back(lattice);
  }
  // An object's property is for the components that have none, too.
  MaterialPtr material = object.components.empty() ? nullptr : source.palette.plain_material(object.property);
  if (!material && settings != nullptr) material = filament(settings->filament);
  Built built = enclose({.name = object.name, .material = std::move(material)}, members);
  check_limit(++built.depth, kMaxComponentDepth, "levels of nested components", file_);
  --open_objects_;
  return entry->second.emplace(std::move(built));
}

std::vector<Builder::Piece> Builder::mesh_pieces(Object& object, const ObjectSettings* settings,
                                                 Source& source) {
  if (object.corners.empty()) return {};
  std::vector<Volume> volumes = settings != nullptr ? settings->volumes : std::vector<Volume>();
  if (volumes.size() == 1 && volumes[0].end_triangle == 0) volumes[0].end_triangle = object.triangle_count();
  if (!divide_the_triangles(volumes, object)) {
    file_.warn("the slicer's volumes do not fit an object's triangles, so all of these are shown");
    volumes.clear();
  }
  if (volumes.empty()) volumes = {{.end_triangle = object.triangle_count()}};
  std::vector<Piece> pieces;
  for (const Volume& volume : volumes) {
    if (volume.role == Volume::Role::kHidden) continue;
    const Built mesh = build_mesh(object, volume.first_triangle, volume.end_triangle, source);
    pieces.push_back({as_volume(mesh, volume), volume.role});
  }
  return pieces;
}

std::vector<Builder::Piece> Builder::component_pieces(const Object& object, const ObjectSettings* settings,
                                                      Source& source) {
  // Volumes that share a mesh share an id, and then go by their order.
  std::multimap<uint32_t, const Volume*> unclaimed;
  if (settings != nullptr) {
    for (const Volume& volume : settings->volumes) unclaimed.emplace(volume.object, &volume);
  }
  std::vector<Piece> pieces;
  for (const Reference& component : object.components) {
    Volume volume;
    const auto next = unclaimed.lower_bound(component.object);
    if (next != unclaimed.end() && next->first == component.object) {
      volume = *unclaimed.extract(next).mapped();
    } else if (object_of(component.object, source_of(component, source)).is_other) {
      continue;
    }
    if (volume.role != Volume::Role::kHidden)
      pieces.push_back({as_volume(place(component, source), volume), volume.role});
  }
  return pieces;
}

Builder::Built Builder::build_mesh(Object& object, size_t first_triangle, size_t end_triangle,
                                   Source& source) {
  Mesh mesh;
  if (end_triangle - first_triangle == object.triangle_count()) {
    mesh.positions = std::move(object.positions);
    mesh.corners = std::move(object.corners);
  } else {
    mesh = copy_triangles(object, first_triangle, end_triangle);
  }
  const auto code_at = [&](size_t triangle) {
    return std::ranges::lower_bound(object.paint, triangle, {}, &PaintCode::triangle);
  };
  const std::span<const PaintCode> codes(code_at(first_triangle), code_at(end_triangle));
  if (codes.empty()) {
    source.palette.apply_materials(mesh, object, first_triangle);
  } else {
    paint(mesh, codes, first_triangle);
  }
  const size_t added = mesh.face_count() - (end_triangle - first_triangle);
  Built built{assemble(std::move(mesh), {}, file_)};
  const Mesh& shown = *std::get<MeshPtr>(built.node->shape);
  if (added > 0) contents_.added_triangles[&shown] = std::min(added, shown.face_count());
  for (const Vec3d position : shown.positions) built.bounds.extend(position);
  return built;
}

void Builder::paint(Mesh& mesh, std::span<const PaintCode> codes, size_t first_triangle) {
  const Painting painting =
      naming_file(file_.name(), [&] { return apply_paint(mesh, codes, first_triangle); });
  if (painting.bad_codes > 0)
    file_.warn(fmt::format("the paint of {} of the triangles is damaged and left out", painting.bad_codes));
  mesh.materials.resize(std::ranges::max(painting.filaments) + 1);
  mesh.face_materials.assign(painting.filaments.begin(), painting.filaments.end());
  for (const uint8_t number : painting.filaments) {
    if (number > 0 && !mesh.materials[number]) mesh.materials[number] = paint_material(number);
  }
}

MaterialPtr Builder::paint_material(uint8_t number) {
  if (MaterialPtr known = filament(number)) return known;
  MaterialPtr& stand_in = stand_ins_[number];
  if (!stand_in)
    stand_in = filament_material(number, hex_color(kStandInColors[(number - 1) % kStandInColors.size()]));
  return stand_in;
}

Builder::Built Builder::build_lattice(const Object& object, Source& source) {
  const Lattice& lattice = *object.lattice;
  Node group = lattice_node(lattice, object.positions, [&](const Property& property) {
    return source.palette.plain_material(property);
  });
  if (group.children.empty()) return {};
  Built beams{.placements = 3 * group.children.size()};  // a hemisphere is three nodes
  for (const NodePtr& shape : group.children) beams.bounds.extend(shape->transform.origin);
  beams.node = std::make_shared<Node>(std::move(group));
  if (!lattice.clipping) return beams;
  return combine(*lattice.clipping, {{beams, build_object(lattice.clipping_object, source)}});
}

Builder::Built Builder::enclose(Node node, std::span<const Built> members) const {
  Built whole;
  for (const Built& member : members) {
    if (!member.node) continue;
    node.children.push_back(member.node);
    whole.placements += member.placements;
    whole.depth = std::max(whole.depth, member.depth);
    whole.bounds.extend(node.transform.bounds(member.bounds));
  }
  check_limit(whole.placements, kMaxPlacements, "instances", file_);
  if (!node.children.empty()) whole.node = std::make_shared<Node>(std::move(node));
  return whole;
}

Builder::Built Builder::as_volume(const Built& built, const Volume& volume) {
  // A cut has the colour of what is cut.
  const MaterialPtr material = volume.role == Volume::Role::kPart ? filament(volume.filament) : nullptr;
  if (volume.name.empty() && !material) return built;
  return enclose({.name = volume.name, .material = material}, {{built}});
}

Builder::Built Builder::combine(Csg::Operation operation, std::span<const Built> operands) {
  Built whole = enclose({}, operands);
  if (!operands[0].node || operation == Csg::Operation::kUnion) return operands[0].node ? whole : Built{};
  std::optional<std::string> fault;
  for_each_placement(*whole.node, [&](const Placement& placement) {
    if (!fault) fault = solids_.fault_of(*placement.shape);
  });
  if (fault) {
    file_.warn("a cut is left out, since " + *fault);
    return operands[0];
  }
  whole.node = std::make_shared<Node>(
      Node{.name = operands[0].node->name,
           .shape = std::make_shared<const Csg>(Csg{operation, whole.node->children})});
  return whole;
}

std::vector<Builder::Built> Builder::cut_negatives(std::span<const Piece> pieces) {
  std::vector<Built> negatives;
  for (const Piece& piece : pieces) {
    if (piece.role == Volume::Role::kNegative) negatives.push_back(piece.built);
  }
  std::vector<Built> parts;
  for (const Piece& piece : pieces) {
    if (piece.role != Volume::Role::kPart) continue;
    std::vector<Built> operands{piece.built};
    std::ranges::copy_if(negatives, std::back_inserter(operands), [&](const Built& negative) {
      return !overlap(negative.bounds, piece.built.bounds).empty();
    });
    parts.push_back(operands.size() == 1 ? piece.built : combine(Csg::Operation::kDifference, operands));
  }
  return parts;
}

MaterialPtr Builder::filament(uint32_t number) const {
  return number >= 1 && number <= project_.filaments.size() ? project_.filaments[number - 1] : nullptr;
}

}  // namespace raywright::threemf
