#include "io/threemf/model_part.h"

#include <fmt/format.h>

#include "base/words.h"
#include "scene/model_limits.h"

namespace raywright::threemf {
namespace {

constexpr std::array kUnits{Unit{"micron", "µm", 1e-6},     kMillimetre,
                            Unit{"centimeter", "cm", 1e-2}, Unit{"inch", "in", 0.0254},
                            Unit{"foot", "ft", 0.3048},     Unit{"meter", "m", 1}};

void check_extensions(const Element& model) {
  for (const std::string_view prefix : split_list(model.text("requiredextensions"))) {
    const std::string_view address = model.text("xmlns:" + std::string(prefix));
    if (is_known_namespace(address)) continue;
    // Without the scheme and the host, which say nothing.
    const std::string_view name = address.substr(address.find('/', address.find('.')) + 1);
    throw Error("the model requires the extension " + quote(name) + ", which is not supported");
  }
}

Reference read_reference(const Element& element) {
  Reference reference{std::string(element.text("path")), element.index("objectid"), {}};
  const std::vector<double> m = element.numbers("transform");
  if (m.empty()) return reference;
  if (m.size() != 12 || std::ranges::any_of(m, [](double x) { return std::abs(x) > kMaxCoordinate; }))
    element.refuse("transform", fmt::format("12 numbers within {}", kMaxCoordinate));
  reference.transform = {{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}, {m[9], m[10], m[11]}};
  return reference;
}

Children read_references(std::string_view name, std::vector<Reference>& references) {
  return {[name, &references](const Element& element) -> Children {
    if (element.name() == name) references.push_back(read_reference(element));
    return {};
  }};
}

/// One entry for all corners. What the element does not give, it inherits.
Property read_property(const Element& element, std::string_view entry_attribute, const Property& inherited) {
  const uint32_t group = element.index("pid", inherited.group);
  const uint32_t entry = element.index(entry_attribute, group == inherited.group ? inherited.entries[0] : 0);
  return {group, {entry, entry, entry}};
}

/// Without a first entry, a triangle's group does not count. Without both the others, the first is for all.
Property read_corner_properties(const Element& triangle, const Property& of_object) {
  if (triangle.text("p1").empty()) return of_object;
  Property property = read_property(triangle, "p1", of_object);
  const uint32_t second = triangle.index("p2", kNoId), third = triangle.index("p3", kNoId);
  if (second != kNoId && third != kNoId) property.entries = {property.entries[0], second, third};
  return property;
}

uint32_t read_vertex_index(const Element& element, std::string_view attribute, const Object& object) {
  const uint32_t index = element.index(attribute);
  if (index >= object.positions.size())
    throw Error(fmt::format("vertex index {} is out of range: there are {}", index, object.positions.size()));
  return index;
}

void read_triangle(const Element& element, Object& object) {
  const size_t triangle = object.triangle_count();
  check_limit(triangle + 1, kMaxTriangles, "triangles");
  for (const std::string_view corner : {"v1", "v2", "v3"})
    object.corners.push_back(read_vertex_index(element, corner, object));
  if (element.attribute_count() == 3) return;

  const Property property = read_corner_properties(element, object.property);
  if (property != object.property) {
    object.properties.resize(triangle, object.property);
    object.properties.push_back(property);
  }
  const std::string_view paint = element.text("paint_color", element.text("mmu_segmentation"));
  if (!paint.empty()) object.paint.push_back({triangle, std::string(paint)});
}

Lattice::Cap read_cap(const Element& element, std::string_view attribute, Lattice::Cap fallback) {
  const std::string_view name = element.text(attribute);
  if (name == "sphere") return Lattice::Cap::kSphere;
  if (name == "hemisphere") return Lattice::Cap::kHemisphere;
  return name == "butt" ? Lattice::Cap::kButt : fallback;
}

double read_radius(const Element& element, std::string_view attribute, double fallback) {
  const double radius = element.number(attribute, fallback);
  if (radius < 0 || radius > kMaxCoordinate) element.refuse(attribute, "a positive length");
  return radius;
}

Children read_lattice(const Element& element, Object& object) {
  const double radius = read_radius(element, "radius", 0);
  const Lattice::Cap cap = read_cap(element, "cap", Lattice::Cap::kSphere);
  const Lattice::Ball ball{read_radius(element, "ballradius", 0),
                           read_property(element, "pindex", object.property)};
  const std::string_view ball_mode = element.text("ballmode", "none");
  const std::string_view clipping = element.text("clippingmode");

  Lattice& lattice = object.lattice.emplace(Lattice{.least_length = element.number("minlength", 0)});
  if (ball_mode == "all") lattice.ball_everywhere = ball;
  if (clipping == "inside" || clipping == "outside") {
    lattice.clipping = clipping == "inside" ? Csg::Operation::kIntersection : Csg::Operation::kDifference;
    lattice.clipping_object = element.index("clippingmesh");
  }
  const auto read_member = [=, has_balls = ball_mode != "none", &object,
                            &lattice](const Element& member) -> Children {
    if (member.name() == "beam") {
      const double first_radius = read_radius(member, "r1", radius);
      lattice.beams.push_back(
          {{read_vertex_index(member, "v1", object), read_vertex_index(member, "v2", object)},
           {first_radius, read_radius(member, "r2", first_radius)},
           {read_cap(member, "cap1", cap), read_cap(member, "cap2", cap)},
           read_property(member, "p1", ball.property)});
      check_limit(lattice.beams.size(), kMaxBeams, "beams");
    } else if (member.name() == "ball" && has_balls) {
      lattice.balls[read_vertex_index(member, "vindex", object)] = {
          read_radius(member, "r", ball.radius), read_property(member, "p", ball.property)};
    }
    return {};
  };
  return {[read_member](const Element& /*list*/) { return Children{read_member}; }};
}

Children read_mesh_list(const Element& list, Object& object) {
  if (list.name() == "vertices") {
    return {[&object](const Element& vertex) -> Children {
      if (vertex.name() == "vertex")
        object.positions.push_back({vertex.real("x"), vertex.real("y"), vertex.real("z")});
      check_limit(object.positions.size(), kMaxVertices, "vertices");
      return {};
    }};
  }
  if (list.name() == "triangles") {
    return {[&object](const Element& triangle) -> Children {
      if (triangle.name() == "triangle") read_triangle(triangle, object);
      return {};
    }};
  }
  return list.name() == "beamlattice" ? read_lattice(list, object) : Children{};
}

Children read_boolean_shape(const Element& element, Object& object) {
  const std::string_view operation = element.text("operation");
  object.operation = operation == "difference"     ? Csg::Operation::kDifference
                     : operation == "intersection" ? Csg::Operation::kIntersection
                                                   : Csg::Operation::kUnion;
  object.components = {read_reference(element)};
  return read_references("boolean", object.components);
}

Children read_object(const Element& element, ModelPart& part) {
  const auto [entry, is_new] = part.objects.try_emplace(element.index("id"));
  if (!is_new) throw Error(fmt::format("two objects have the id {}", entry->first));
  Object& object = entry->second;
  object.name = element.text("name");
  object.is_other = element.text("type") == "other";
  object.property = read_property(element, "pindex", {});
  return {[&object](const Element& shape) -> Children {
    if (shape.name() == "components") return read_references("component", object.components);
    if (shape.name() == "booleanshape") return read_boolean_shape(shape, object);
    if (shape.name() != "mesh") return {};
    return {[&object](const Element& list) { return read_mesh_list(list, object); }};
  }};
}

Children read_model(const Element& model, ModelPart& part) {
  if (model.name() != "model") throw Error("this is not a 3D model: its root is " + quote(model.name()));
  check_extensions(model);
  const auto* unit = std::ranges::find(kUnits, model.text("unit", part.unit.name), &Unit::name);
  if (unit == kUnits.end()) model.refuse("unit", "micron, millimeter, centimeter, inch, foot or meter");
  part.unit = *unit;
  return {[&part](const Element& section) -> Children {
    if (section.name() == "build") return read_references("item", part.items);
    if (section.name() != "resources") return {};
    return {[&part](const Element& resource) {
      return resource.name() == "object" ? read_object(resource, part)
                                         : read_resource(resource, part.unit.metres, part.resources);
    }};
  }};
}

}  // namespace

ModelPart read_model_part(const Package& package, std::string_view name, Unit unit) {
  ModelPart part{package.place(name), unit};
  read_xml(package, name, {[&](const Element& model) { return read_model(model, part); }});
  return part;
}

std::string find_root_part(const Package& package) {
  constexpr std::string_view kRelationships = "_rels/.rels";
  constexpr std::string_view kUsualRoot = "3D/3dmodel.model";
  std::string root;
  const Children relationships{[&](const Element& relationship) -> Children {
    if (root.empty() && relationship.text("Type").ends_with("/3dmodel")) root = relationship.text("Target");
    return {};
  }};
  if (package.has(kRelationships))
    read_xml(package, kRelationships, {[&](const Element&) { return Children(relationships); }});
  if (root.empty() && !package.has(kUsualRoot)) root = package.first_ending_in(".model");
  return root.empty() ? std::string(kUsualRoot) : root;
}

}  // namespace raywright::threemf
