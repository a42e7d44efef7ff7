// The constructors of NURBS surfaces and Bézier patches.
#include <fmt/core.h>

#include "scene/brep/body_mesh.h"
#include "scene/builder/knots.h"
#include "scene/builder/placing.h"
#include "scene/shape_nodes.h"

namespace raywright {
namespace {

/// With a face for each net, whose knots may have any range.
Node node_of(const Call& call, std::vector<brep::SplineNet> nets) {
  const auto body = std::make_shared<brep::Body>();
  std::vector<brep::Face> patches;
  size_t bytes = 0;
  for (brep::SplineNet& net : nets) {
    bytes += bytes_of(net.controls);
    patches.push_back({static_cast<uint32_t>(body->surfaces.size())});
    body->surfaces.emplace_back(body->keep(std::move(net)));
    call.builder.check_time();
  }
  body->add_patches(patches);
  Mesh mesh = brep::mesh_of(body, {}, [](size_t face, const std::string& cause) {
    throw Error(fmt::format("patch {} cannot be made: {}", face + 1, cause));
  });
  if (mesh.corners.empty()) throw Error("its points make no surface");
  bytes += bytes_of(mesh);
  return {.shape = call.builder.hold(std::move(mesh), bytes)};
}

struct MakeNurbsSurface {
  static constexpr Heading kHeading{"nurbs_surface", "A [NURBS surface](#nurbs-surfaces-and-bézier-patches)"};

  Value points, weights;
  std::array<size_t, 2> degrees{3, 3};
  std::array<Value, 2> knots;

  void declare(Schema& schema) {
    points = schema.required().value({"points", "A row along v for each place along u"}, "Vector[][]");
    schema.integer({"u_degree"}, degrees[0], 1, brep::kMaxDegree);
    schema.integer({"v_degree"}, degrees[1], 1, brep::kMaxDegree);
    knots[0] = schema.value({"u_knots"}, "number[]");
    knots[1] = schema.value({"v_knots"}, "number[]");
    weights = schema.value({"weights", "In rows, as the points are"}, "number[][]");
  }

  Node make(const Call& call) const {
    brep::SplineNet net{};
    std::array<size_t, 2> counts{points.size(), 0};
    const auto each_item = [&](const Value& rows, const auto& visit) {
      if (rows.size() != counts[0]) rows.fail_expecting(fmt::format("a list of {} rows", counts[0]));
      rows.each([&](const Value& row) {
        if (counts[1] == 0) counts[1] = row.size();
        if (row.size() != counts[1] || row.size() == 0)
          row.fail_expecting(fmt::format("a row of {}, like the first", counts[1]));
        call.builder.make_room(counts[0] * counts[1] * sizeof(brep::Control));
        row.each(visit);
      });
    };
    each_item(points, [&](const Value& point) { net.controls.push_back({point.vector(), 1}); });
    if (auto control = net.controls.begin(); weights) {
      each_item(weights, [&](const Value& item) {
        control->weight = item.number(kPositiveNumber);
        control->weighted *= control->weight;
        ++control;
      });
    }
    for (size_t axis = 0; axis < 2; ++axis) {
      const size_t count = counts[axis], degree = degrees[axis];
      if (count <= degree) {
        points.fail(fmt::format("has {} {}, but a '{}_degree' of {} needs at least {}", count,
                                axis == 0 ? "rows" : "in a row", "uv"[axis], degree, degree + 1));
      }
      net.degrees[axis] = static_cast<int>(degree);
      net.knots[axis] = knots[axis] ? read_knots(knots[axis], count, degree) : clamped_knots(count, degree);
    }
    return node_of(call, {std::move(net)});
  }
};

struct MakeBezierPatches {
  static constexpr Heading kHeading{"bezier_patches",
                                    "Bicubic [Bézier patches](#nurbs-surfaces-and-bézier-patches)"};
  static constexpr size_t kControls = 16;

  Value points, patches;

  void declare(Schema& schema) {
    points = schema.required().value({"points"}, "Vector[]");
    patches = schema.value(
        {"patches", "Each is 16 indices of points; without this, the points go by sixteens"}, "integer[][]");
  }

  Node make(const Call& call) const {
    std::vector<brep::Control> controls;
    points.each([&](const Value& point) { controls.push_back({point.vector(), 1}); });
    std::vector<brep::SplineNet> nets;
    const auto add = [&](const brep::Control& control) {
      if (nets.empty() || nets.back().controls.size() == kControls) {
        call.builder.make_room(nets.size() * kControls * sizeof(brep::Control));
        nets.push_back({{3, 3}, {clamped_knots(4, 3), clamped_knots(4, 3)}, {}});
      }
      nets.back().controls.push_back(control);
    };
    if (patches) {
      patches.each([&](const Value& patch) {
        if (patch.size() != kControls) patch.fail_expecting("a list of 16 indices");
        patch.each([&](const Value& index) { add(controls[index.index_into(controls.size())]); });
      });
      if (nets.empty()) patches.fail("is empty");
    } else {
      if (controls.empty() || controls.size() % kControls != 0)
        points.fail_expecting("16 points for each patch");
      std::ranges::for_each(controls, add);
    }
    return node_of(call, std::move(nets));
  }
};

}  // namespace

Constructors patch_constructors() {
  return placed_constructors<MakeNurbsSurface, MakeBezierPatches>("shapes");
}

}  // namespace raywright
