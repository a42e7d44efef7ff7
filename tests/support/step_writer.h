// Writing small STEP files. Each function adds entities, and returns a reference to the last, such as "#7".
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "math/vector.h"

namespace raywright {

class StepWriter {
 public:
  using Ref = std::string;
  using Refs = std::vector<Ref>;

  static std::string list(const Refs& items) { return fmt::format("({})", fmt::join(items, ",")); }

  template <typename... Arguments>
  Ref add(fmt::format_string<Arguments...> entity, Arguments&&... arguments) {
    const std::string own = fmt::format(entity, std::forward<Arguments>(arguments)...);
    data_ += fmt::format("#{}={};\n", ++count_, own);
    return fmt::format("#{}", count_);
  }

  Ref point(Vec3d p) { return add("CARTESIAN_POINT('',({:#},{:#},{:#}))", p.x, p.y, p.z); }
  Ref direction(Vec3d d) { return add("DIRECTION('',({:#},{:#},{:#}))", d.x, d.y, d.z); }
  Ref vertex(Vec3d p) { return add("VERTEX_POINT('',{})", point(p)); }
  Ref axes(Vec3d origin = {}) { return add("AXIS2_PLACEMENT_3D('',{},$,$)", point(origin)); }
  Ref axes(Vec3d origin, Vec3d z, Vec3d x) {
    const Refs own{point(origin), direction(z), direction(x)};
    return add("AXIS2_PLACEMENT_3D('',{})", fmt::join(own, ","));
  }

  Ref edge(const Ref& from, const Ref& to, const Ref& curve) {
    return add("EDGE_CURVE('',{},{},{},.T.)", from, to, curve);
  }
  /// Anticlockwise around the z axis.
  Ref ring(double radius, double z) {
    const Ref start = vertex({radius, 0, z});
    return edge(start, start, add("CIRCLE('',{},{:#})", axes({0, 0, z}), radius));
  }

  /// An edge with a minus before it runs backwards.
  Ref bound(const Refs& edges) {
    Refs oriented;
    for (const Ref& own : edges)
      oriented.push_back(
          add("ORIENTED_EDGE('',*,*,{},{})", own.substr(own.find('#')), own[0] == '-' ? ".F." : ".T."));
    return add("FACE_BOUND('',{},.T.)", add("EDGE_LOOP('',{})", list(oriented)));
  }
  Ref lone_bound(Vec3d place) {
    return add("FACE_BOUND('',{},.T.)", add("VERTEX_LOOP('',{})", vertex(place)));
  }

  Ref face(const Refs& bounds, const Ref& surface, bool is_front = true) {
    return add("ADVANCED_FACE('',{},{},{})", list(bounds), surface, is_front ? ".T." : ".F.");
  }
  /// Level, inside an edge that runs anticlockwise from above.
  Ref lid(const Ref& edge, double z, bool faces_up) {
    const Ref outline = bound({faces_up ? edge : "-" + edge});
    return face({outline}, add("PLANE('',{})", axes({0, 0, z})), faces_up);
  }
  Ref shell(const Refs& faces) { return add("CLOSED_SHELL('',{})", list(faces)); }
  Ref solid(const Refs& faces) { return add("MANIFOLD_SOLID_BREP('',{})", shell(faces)); }

  /// Its side has no seam. The faces are the side, the bottom and the top.
  Refs cylinder_faces(double radius, double height) {
    const Ref bottom = ring(radius, 0), top = ring(radius, height);
    const Refs bounds{bound({bottom}), bound({"-" + top})};
    return {face(bounds, add("CYLINDRICAL_SURFACE('',{},{:#})", axes(), radius)), lid(bottom, 0, false),
            lid(top, height, true)};
  }
  Ref ball_face(double radius, bool is_front = true) {
    const Ref pole = lone_bound({0, 0, -radius});
    return face({pole}, add("SPHERICAL_SURFACE('',{},{:#})", axes(), radius), is_front);
  }

  Ref si_length(const char* prefix) { return add("(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT({},.METRE.))", prefix); }
  Ref radian() { return add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))"); }
  Ref converted(const char* kind, double size, const Ref& unit) {
    return add("(CONVERSION_BASED_UNIT('a',{}){}_UNIT()NAMED_UNIT(*))",
               add("{0}_MEASURE_WITH_UNIT({0}_MEASURE({1:#}),{2})", kind, size, unit), kind);
  }

  /// In millimetres and radians, unless there are units.
  Ref representation(const Refs& items, Refs units = {}) {
    if (units.empty()) units = {si_length(".MILLI."), radian()};
    return add("SHAPE_REPRESENTATION('',{},{})", list(items),
               add("(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT({})REPRESENTATION_"
                   "CONTEXT('',''))",
                   list(units)));
  }

  struct Product {
    Ref definition, representation;
  };

  Product product(const std::string& name, const Refs& items, const Refs& units = {}) {
    const Ref own = representation(items, units);
    const Ref version =
        add("PRODUCT_DEFINITION_FORMATION('','',{})", add("PRODUCT('its id','{}','',())", name));
    const Ref definition = add("PRODUCT_DEFINITION('','',{},$)", version);
    add("SHAPE_DEFINITION_REPRESENTATION({},{})", add("PRODUCT_DEFINITION_SHAPE('','',{})", definition), own);
    return {definition, own};
  }

  /// Puts the part's axes `from` at the assembly's `to`. With `is_turned`, the assembly is named first.
  Ref place(const Product& part, const Ref& from, const Product& assembly, const Ref& to,
            bool is_turned = false) {
    Ref usage = add("NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',{},{},$)", assembly.definition, part.definition);
    const Ref transformation =
        add("ITEM_DEFINED_TRANSFORMATION('','',{},{})", is_turned ? to : from, is_turned ? from : to);
    const Ref relationship =
        add("(REPRESENTATION_RELATIONSHIP('','',{},{})REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({})"
            "SHAPE_REPRESENTATION_RELATIONSHIP())",
            (is_turned ? assembly : part).representation, (is_turned ? part : assembly).representation,
            transformation);
    add("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({},{})", relationship,
        add("PRODUCT_DEFINITION_SHAPE('','',{})", usage));
    return usage;
  }

  Ref style(const Ref& color) {
    const Ref fill = add("FILL_AREA_STYLE('',({}))", add("FILL_AREA_STYLE_COLOUR('',{})", color));
    const Ref side = add("SURFACE_SIDE_STYLE('',({}))", add("SURFACE_STYLE_FILL_AREA({})", fill));
    return add("PRESENTATION_STYLE_ASSIGNMENT(({}))", add("SURFACE_STYLE_USAGE(.BOTH.,{})", side));
  }

  /// The entities start on line 5.
  std::string text() const {
    return "ISO-10303-21;\nHEADER;\nENDSEC;\nDATA;\n" + data_ + "ENDSEC;\nEND-ISO-10303-21;\n";
  }

 private:
  std::string data_;
  int count_ = 0;
};

}  // namespace raywright
