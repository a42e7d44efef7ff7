// The topology of ISO 10303-42: shells, faces, loops and edges.
#include <fmt/format.h>

#include "io/position_table.h"
#include "io/step/bodies.h"
#include "io/step/geometry.h"
#include "scene/brep/body_mesh.h"
#include "scene/brep/domain.h"

namespace raywright::step {
namespace {

/// Whether a face with no edges ends at those of its surface.
bool has_own_sides(const brep::ExactSurface& surface) {
  const auto* spline = std::get_if<brep::SplineSurface>(&surface);
  if (spline == nullptr || spline->offset != 0) return false;
  const brep::Domain domain = brep::domain_of(surface);
  const auto closes = [&](int axis) {
    return domain[axis].is_periodic ||
           (domain[axis].poles[0] && domain[axis].poles[1] && domain[1 - axis].is_periodic);
  };
  return !closes(0) || !closes(1);
}

class BrepReader {
 public:
  BrepReader(const Context& context, const Styles& styles, std::vector<std::string>& faults)
      : context_(context), styles_(styles), faults_(faults) {}

  Mesh read(const Entity& item, const MaterialPtr& material) && {
    const auto add = [&](const Value& shell) {
      if (shell.is_given()) return add_shell(shell.entity(), material);
      faults_.push_back(item.describe("a shell of this body is not given"));
    };
    if (item.is_any_of({"SHELL_BASED_SURFACE_MODEL", "FACE_BASED_SURFACE_MODEL"})) {
      item[1].each(add);
    } else {
      add(item.as("MANIFOLD_SOLID_BREP", 1)[0]);
      if (item.is("BREP_WITH_VOIDS")) {
        item.as("BREP_WITH_VOIDS", 2)[0].each([&](const Value& shell) {
          ++shell_;
          add(shell);
        });
      }
    }
    body_->mend_loops();
    body_->add_patches(patches_);
    entities_.insert(entities_.end(), patch_entities_.begin(), patch_entities_.end());
    return brep::mesh_of(body_, {},
                         [&](size_t face, const std::string& cause) { leave_out(entities_[face], cause); });
  }

 private:
  /// An edge runs along its curve, which may be against the file's.
  struct KnownEdge {
    uint32_t number;
    bool is_reversed;
  };

  /// Of the face that is being read.
  struct Bounds {
    std::vector<brep::EdgeUse> edges;
    std::vector<Vec3d> lone_vertices;
  };

  void leave_out(const Entity& face, const std::string& cause) {
    faults_.push_back(face.describe("this face is left out: " + cause));
  }

  void add_shell(Entity shell, MaterialPtr material) {
    bool is_reversed = false;
    material = styles_.of(shell, material);
    if (shell.is_any_of({"ORIENTED_CLOSED_SHELL", "ORIENTED_OPEN_SHELL"})) {
      is_reversed = !shell[3].flag();
      shell = shell[2].entity();
      material = styles_.of(shell, material);
    }
    shell[1].each([&](const Value& item) {
      if (!item.is_given()) return faults_.push_back(shell.describe("a face of this shell is not given"));
      const Entity listed = item.entity();
      const bool is_oriented = listed.is("ORIENTED_FACE");
      const Entity face = is_oriented ? listed[2].entity() : listed;
      context_.budget().spend(1, face);
      try {
        add_face(face, is_reversed != (is_oriented && !listed[3].flag()),
                 styles_.of(face, styles_.of(listed, material)));
      } catch (const Unbuildable& fault) {
        leave_out(face, fault.what());
      } catch (const MissingValue&) {
        leave_out(face, "one of its bounds, edges or surfaces is not given");
      }
    });
  }

  void add_face(const Entity& entity, bool is_reversed, const MaterialPtr& material) {
    Bounds bounds;
    entity[1].each([&](const Value& item) {
      const Entity bound = item.entity().as("FACE_BOUND", 1);
      add_loop(bound[0].entity(), bound[1].flag() ? 1 : -1, bounds);
    });
    const bool has_surface = !entity.is("FACE");
    const auto [surface, is_turned] = has_surface ? surface_of(entity[2].entity(), bounds) : plane_of(bounds);
    const bool faces_back = is_turned != (has_surface && !entity[3].flag());
    brep::Face face{surface,
                    joined_seams(std::move(bounds.edges), faces_back),
                    faces_back != is_reversed,
                    slots_.slot_for(material, entity),
                    shell_,
                    std::move(bounds.lone_vertices)};
    const bool is_patch = face.edges.empty() && has_own_sides(body_->surfaces[surface]);
    (is_patch ? patches_ : body_->faces).push_back(std::move(face));
    (is_patch ? patch_entities_ : entities_).push_back(entity);
  }

  /// Each edge once, in the order of the loops, and with its sense as seen from the surface's front.
  static std::vector<brep::EdgeUse> joined_seams(std::vector<brep::EdgeUse> uses, bool faces_back) {
    std::vector<std::pair<uint32_t, size_t>> order;
    order.reserve(uses.size());
    for (size_t i = 0; i < uses.size(); ++i) order.emplace_back(uses[i].edge, i);
    std::ranges::sort(order);
    for (size_t i = order.size(); i-- > 1;) {
      if (order[i].first != order[i - 1].first) continue;
      brep::EdgeUse &first = uses[order[i - 1].second], &again = uses[order[i].second];
      if (again.sense != 0) first.sense = 0;
      again.edge = kNone;
    }
    std::erase_if(uses, [](const brep::EdgeUse& use) { return use.edge == kNone; });
    for (brep::EdgeUse& use : uses) use.sense *= faces_back ? -1 : 1;
    return uses;
  }

  void add_loop(const Entity& loop, int sense, Bounds& bounds) {
    const size_t before = bounds.edges.size();
    if (loop.is("VERTEX_LOOP")) {
      bounds.lone_vertices.push_back(context_.point(loop[1].entity()[1]));
    } else if (loop.is("POLY_LOOP")) {
      std::vector<uint32_t> corners;
      loop[1].each([&](const Value& point) { corners.push_back(vertex_at(context_.point(point))); });
      for (size_t i = 0; i < corners.size(); ++i)
        bounds.edges.push_back({add_straight_edge({corners[i], corners[(i + 1) % corners.size()]}), sense});
    } else {
      loop[1].each([&](const Value& item) {
        const Entity oriented = item.entity();
        const KnownEdge edge = edge_of(oriented[3]);
        bounds.edges.push_back({edge.number, oriented[4].flag() != edge.is_reversed ? sense : -sense});
      });
    }
    if (bounds.edges.size() == before + 1) close(body_->edges[bounds.edges.back().edge]);
    context_.budget().spend(1 + bounds.edges.size() - before, loop);
  }

  /// An edge that is a loop by itself goes all the way round, even if its two vertices differ by a hair.
  void close(brep::Edge& edge) const {
    if (edge.vertices[0] == edge.vertices[1]) return;
    const Vec3d start = body_->vertices[edge.vertices[0]];
    edge.ends = brep::stretch_between(edge.curve, start, start);
  }

  uint32_t vertex_at(Vec3d position) {
    const uint32_t number = vertices_.index_of(vertices_.key_for(position));
    if (number == body_->vertices.size()) body_->vertices.push_back(position);
    return number;
  }

  uint32_t add_straight_edge(std::array<uint32_t, 2> vertices) {
    const Vec3d from = body_->vertices[vertices[0]], to = body_->vertices[vertices[1]];
    body_->edges.push_back({brep::Conic{brep::Conic::Kind::kLine, from, to - from}, {0, 1}, vertices});
    return static_cast<uint32_t>(body_->edges.size() - 1);
  }

  KnownEdge edge_of(const Value& reference) {
    if (const auto known = edges_.find(reference.id()); known != edges_.end()) return known->second;
    const Entity entity = reference.entity();
    const auto vertex = [&](size_t attribute) {
      return vertex_at(context_.point(entity[attribute].entity()[1]));
    };
    std::array vertices{vertex(1), vertex(2)};
    // Its vertices say all that there is to a line.
    if (!entity[3].is_given() || entity[3].entity().is("LINE"))
      return edges_[entity.id()] = {add_straight_edge(vertices), false};
    OrientedCurve own = read_curve(entity[3].entity(), context_);
    const bool is_reversed = own.is_reversed == entity[4].flag();
    if (is_reversed) std::swap(vertices[0], vertices[1]);
    const auto ends =
        brep::stretch_between(own.curve, body_->vertices[vertices[0]], body_->vertices[vertices[1]]);
    if (!is_finite(brep::jet_at(own.curve, ends[0]).point + brep::jet_at(own.curve, ends[1]).point))
      throw Unbuildable(entity, "has a curve that is degenerate");
    body_->edges.push_back({std::move(own.curve), ends, vertices});
    return edges_[entity.id()] = {static_cast<uint32_t>(body_->edges.size() - 1), is_reversed};
  }

  std::vector<Vec3d> marks_on(const Bounds& bounds) const {
    constexpr int kMarksPerEdge = 12;
    std::vector<Vec3d> marks = bounds.lone_vertices;
    for (const brep::EdgeUse& use : bounds.edges) {
      const brep::Edge& edge = body_->edges[use.edge];
      for (int i = 0; i <= kMarksPerEdge; ++i)
        marks.push_back(
            brep::jet_at(edge.curve, mix(edge.ends[0], edge.ends[1], static_cast<double>(i) / kMarksPerEdge))
                .point);
    }
    return marks;
  }

  /// Its number, and whether its front is the back of the file's.
  using KnownSurface = std::pair<uint32_t, bool>;

  KnownSurface surface_of(const Entity& entity, const Bounds& bounds) {
    if (const auto known = surfaces_.find(entity.id()); known != surfaces_.end()) return known->second;
    bool is_for_this_face = false;
    const auto marks = [&] {
      is_for_this_face = true;
      return marks_on(bounds);
    };
    const KnownSurface added = add_surface(read_surface(entity, context_, marks, *body_));
    if (!is_for_this_face) surfaces_.emplace(entity.id(), added);
    return added;
  }

  KnownSurface add_surface(const brep::OrientedSurface& made) {
    body_->surfaces.push_back(made.surface);
    return {static_cast<uint32_t>(body_->surfaces.size() - 1), made.is_reversed};
  }

  /// By Newell's method, for a faceted solid's face that has none.
  KnownSurface plane_of(const Bounds& bounds) {
    const auto end = [&](const brep::EdgeUse& use, int which) {
      return body_->vertices[body_->edges[use.edge].vertices[which]];
    };
    const Vec3d origin = bounds.edges.empty() ? Vec3d{} : end(bounds.edges.front(), 0);
    Vec3d normal;
    for (const brep::EdgeUse& use : bounds.edges)
      normal += cross(end(use, 0) - origin, end(use, 1) - origin) * use.sense;
    return add_surface({brep::Plane{
        {origin, Frame<double>::around(length(normal) > 0 ? normalize(normal) : Vec3d{0, 0, 1})}}});
  }

  const Context& context_;
  const Styles& styles_;
  std::vector<std::string>& faults_;
  std::shared_ptr<brep::Body> body_ = std::make_shared<brep::Body>();
  MaterialSlots slots_{body_->materials};
  uint32_t shell_ = 0;
  PositionTable vertices_;
  std::unordered_map<uint64_t, KnownEdge> edges_;
  std::unordered_map<uint64_t, KnownSurface> surfaces_;
  /// Faces that are all of a spline, and come last. Each face has an entity.
  std::vector<brep::Face> patches_;
  std::vector<Entity> entities_, patch_entities_;
};

}  // namespace

bool is_brep(const Entity& item) {
  return item.is_any_of({"MANIFOLD_SOLID_BREP", "BREP_WITH_VOIDS", "FACETED_BREP",
                         "SHELL_BASED_SURFACE_MODEL", "FACE_BASED_SURFACE_MODEL"});
}

Mesh read_brep(const Entity& item, const Context& context, const Styles& styles, const MaterialPtr& material,
               std::vector<std::string>& faults) {
  return BrepReader(context, styles, faults).read(item, styles.of(item, material));
}

}  // namespace raywright::step
