// Each kind of STEP surface and bound, against closed forms.
#include "compile/compile.h"
#include "io/step_test.h"
#include "math/random.h"
#include "query/measure.h"
#include "query/ray_caster.h"
#include "scene/brep/refiner.h"
#include "scene/surface.h"

namespace raywright {
namespace {

class StepGeometry : public StepTest {
 protected:
  /// Rays from around a point inside must all end where `distance`, which is signed, is zero, and have its
  /// gradient.
  static void expect_exact(const Scene& scene, Vec3d inside, const std::function<double(Vec3d)>& distance,
                           double most_wrong = 0) {
    Random random(1);
    std::vector<QueryRay> rays(2000);
    for (QueryRay& ray : rays) ray = {inside + random_direction(random) * 0.1, random_direction(random)};
    const std::vector<QueryHit> hits = RayCaster(scene).cast(rays);
    double wrong = 0;
    for (size_t i = 0; i < rays.size(); ++i) {
      ASSERT_TRUE(hits[i].found()) << "ray " << i << " escapes";
      const Vec3d point = rays[i].origin + rays[i].direction * hits[i].t;
      const double rise = (distance(point + to_double(hits[i].normal) * 1e-5) -
                           distance(point - to_double(hits[i].normal) * 1e-5)) /
                          2e-5;
      wrong += std::abs(distance(point)) < 5e-6 && rise > 1 - 1e-6 ? 0 : 1;
    }
    EXPECT_LE(wrong, most_wrong * static_cast<double>(rays.size()));
  }

  Ref revolved(const Ref& profile) {
    return add("SURFACE_OF_REVOLUTION('',{},{})", profile, add("AXIS1_PLACEMENT('',{},$)", point({})));
  }
  /// In the plane y = 0.
  Ref upright_circle(double x, double radius) {
    return add("CIRCLE('',{},{:#})", axes({x, 0, 0}, {0, -1, 0}, {1, 0, 0}), radius);
  }

  Ref polygon(const std::vector<Vec3d>& corners) {
    Refs points;
    for (const Vec3d corner : corners) points.push_back(point(corner));
    return add("FACE_BOUND('',{},.T.)", add("POLY_LOOP('',{})", list(points)));
  }
};

double from_torus(Vec3d p) {
  return std::hypot(std::hypot(p.x, p.y) - 3, p.z) - 1;
}

TEST_F(StepGeometry, ACylinderBetweenTwoCircles) {
  const Scene scene = read_part(solid(cylinder_faces(1, 2)));
  expect_solid(scene, 6 * kHalfTurn, 2 * kHalfTurn);
  // Within a facet's sag of an edge, a ray may meet the other face.
  expect_exact(
      scene, {0, 0, 1}, [](Vec3d p) { return std::max(std::hypot(p.x, p.y) - 1, std::abs(p.z - 1) - 1); },
      0.002);
  const Measurement measured = measure(scene, {}, 2e-4);
  EXPECT_NEAR(measured.volume, 2 * kHalfTurn, 4 * measured.standard_error);
}

TEST_F(StepGeometry, ACylinderThatUsesItsSeamTwice) {
  const Ref low = vertex({1, 0, 0}), high = vertex({1, 0, 2});
  const Ref bottom = edge(low, low, add("CIRCLE('',{},1.)", axes())),
            top = edge(high, high, add("CIRCLE('',{},1.)", axes({0, 0, 2})));
  const Ref seam = edge(low, high, add("POLYLINE('',{})", list({point({1, 0, 0}), point({1, 0, 2})})));
  const Refs bounds{bound({bottom, seam, "-" + top, "-" + seam})};
  expect_solid(read_part(solid({face(bounds, add("CYLINDRICAL_SURFACE('',{},1.)", axes())),
                                lid(bottom, 0, false), lid(top, 2, true)})),
               6 * kHalfTurn, 2 * kHalfTurn);
}

TEST_F(StepGeometry, EdgesThatMissTheirFacesLetNoRayOut) {
  product("part", {solid(cylinder_faces(1, 2))});
  const std::string surface = text().substr(text().find("CYLINDRICAL_SURFACE"), 32);
  const Scene scene = load("a.step", replaced(text(), surface, replaced(surface, ",1.0)", ",1.01)")));
  expect_exact(
      scene, {0, 0, 1}, [](Vec3d p) { return std::max(std::hypot(p.x, p.y) - 1.01, std::abs(p.z - 1) - 1); },
      0.02);
}

TEST_F(StepGeometry, AConeThatEndsInAVertexLoopOnItsOtherNappe) {
  const Ref base = ring(3, -4);
  const Refs bounds{bound({base}), lone_bound({})};
  const Ref side = face(bounds, add("CONICAL_SURFACE('',{},0.,{})", axes(), std::atan(0.75)));
  const Scene scene = read_part(solid({side, lid(base, -4, false)}));
  expect_solid(scene, 24 * kHalfTurn, 12 * kHalfTurn);
  expect_exact(
      scene, {0, 0, -2.5}, [](Vec3d p) { return std::max(0.8 * std::hypot(p.x, p.y) + 0.6 * p.z, -4 - p.z); },
      0.002);
}

TEST_F(StepGeometry, ASphereWithNoEdge) {
  const Scene scene = read_part(solid({ball_face(2)}));
  expect_solid(scene, 16 * kHalfTurn, 32 * kHalfTurn / 3);
  expect_exact(scene, {0.5, 0, 1}, [](Vec3d p) { return length(p) - 2; });
}

TEST_F(StepGeometry, ALoopsWindingSaysWhichPartOfASphereIsMeant) {
  for (const bool is_cap : {true, false}) {
    StepWriter own;
    const Ref rim = own.ring(3, 4);
    const Refs bounds{own.bound({is_cap ? rim : "-" + rim})};
    own.product("part", {own.solid({own.face(bounds, own.add("SPHERICAL_SURFACE('',{},5.)", own.axes())),
                                    own.lid(rim, 4, !is_cap)})});
    const double height = is_cap ? 1 : 9;
    expect_solid(load("a.step", own.text()), kHalfTurn * (10 * height + 9),
                 kHalfTurn * height * height * (15 - height) / 3);
  }
}

TEST_F(StepGeometry, AVoidIsTakenAwayWhicheverWayItFaces) {
  for (const bool is_front : {true, false}) {
    StepWriter own;
    const Ref outer = own.shell({own.ball_face(2)});
    const Ref inner = own.add("ORIENTED_CLOSED_SHELL('',*,{},.F.)", own.shell({own.ball_face(1, is_front)}));
    own.product("part", {own.add("BREP_WITH_VOIDS('',{},({}))", outer, inner)});
    expect_solid(load("a.step", own.text()), 20 * kHalfTurn, 28 * kHalfTurn / 3);
  }
}

TEST_F(StepGeometry, AWholeTorus) {
  const Scene scene = read_part(solid({face({}, add("TOROIDAL_SURFACE('',{},3.,1.)", axes()))}));
  expect_solid(scene, 12 * kHalfTurn * kHalfTurn, 6 * kHalfTurn * kHalfTurn);
  expect_exact(scene, {3, 0, 0}, from_torus, 0.002);
}

TEST_F(StepGeometry, ALoopOnATorusThatDisagreesWithItsNeighboursIsTurned) {
  // The upper half, on a ring.
  const Ref outer = ring(4, 0), inner = ring(2, 0);
  const Refs wrong{bound({"-" + outer}), bound({inner})}, right{bound({"-" + outer}), bound({inner})};
  const Ref arch = face(wrong, add("TOROIDAL_SURFACE('',{},3.,1.)", axes()));
  const Ref side = face(right, add("PLANE('',{})", axes()), false);
  EXPECT_NEAR(statistics(read_part(solid({arch, side}))).bounds.upper.z, 1, 0.01);
}

TEST_F(StepGeometry, ARevolvedCircleIsATorus) {
  const Scene scene = read_part(solid({face({}, revolved(upright_circle(3, 1)))}));
  expect_solid(scene, 12 * kHalfTurn * kHalfTurn, 6 * kHalfTurn * kHalfTurn);
  expect_exact(scene, {3, 0, 0}, from_torus, 0.002);
}

// A side along the top lies in the tangent plane at its middle, however long it is.
TEST_F(StepGeometry, NoFacetCutsAcrossTheTopOfATorus) {
  const Ref profile = add("CIRCLE('',{},1.)", axes({3, 0, 0}, {0, -1, 0}, {0, 0, 1}));
  const Scene scene = read_part(solid({face({}, revolved(profile))}));
  const Mesh& mesh = *std::get<MeshPtr>(scene.root->children.at(0)->shape);
  for (uint32_t side = 0; side < mesh.corners.size() && !HasFailure(); ++side) {
    const Vec3d middle =
        (mesh.positions[mesh.corners[side]] + mesh.positions[mesh.corners[next_side(side)]]) * 0.5;
    EXPECT_LT(std::abs(from_torus(middle)), 1.1 * std::sqrt(132) / 2048);
  }
}

TEST_F(StepGeometry, ARevolvedCircleThatCrossesItsAxisCountsOnce) {
  expect_solid(read_part(solid({face({}, revolved(upright_circle(0, 2)))})), 16 * kHalfTurn,
               32 * kHalfTurn / 3);
}

TEST_F(StepGeometry, TheInnerSheetOfADegenerateTorus) {
  // An arc of radius 5 that ends 4 above and below the middle.
  const double half_angle = std::asin(0.8);
  expect_solid(read_part(solid({face({}, add("DEGENERATE_TOROIDAL_SURFACE('',{},3.,5.,.F.)", axes()))})),
               20 * kHalfTurn * (4 - 3 * half_angle), 2 * kHalfTurn * (100 - 64.0 / 3 - 75 * half_angle));
}

TEST_F(StepGeometry, AVertexLoopSaysWhichTipOfSuchATorusIsMeant) {
  const Ref waist = ring(2, 0);
  const Refs bounds{bound({"-" + waist}), lone_bound({0, 0, 4})};
  const Ref side = face(bounds, add("DEGENERATE_TOROIDAL_SURFACE('',{},3.,5.,.F.)", axes()));
  const Bounds3d box = statistics(read_part(solid({side, lid(waist, 0, false)}))).bounds;
  EXPECT_NEAR(box.lower.z, 0, 1e-9);
  EXPECT_NEAR(box.upper.z, 4, 1e-9);
}

TEST_F(StepGeometry, ACircleWhoseTwoVerticesDifferByAHairIsWhole) {
  const Refs ends{vertex({1, 0, 0}), vertex({1, 1e-6, 0})};
  const Ref disk = lid(edge(ends[0], ends[1], add("CIRCLE('',{},1.)", axes())), 0, true);
  EXPECT_NEAR(statistics(read_part(solid({disk}))).area, kHalfTurn, 1e-4);
}

TEST_F(StepGeometry, AnEdgeWhoseEndsHaveOneParameterIsAChord) {
  const Refs corners{vertex({}), vertex({0, -1e-3, 0}), vertex({1, 0, 0}), vertex({0, 1, 0})};
  const Ref upwards = add("POLYLINE('',{})", list({point({}), point({0, 1, 0})}));
  Refs edges;
  for (size_t i = 0; i < 4; ++i)
    edges.push_back(edge(corners[i], corners[(i + 1) % 4], i == 0 ? upwards : "$"));
  const Refs bounds{bound(edges)};
  EXPECT_NEAR(statistics(read_part(solid({face(bounds, add("PLANE('',{})", axes()))}))).area, 0.5005, 1e-3);
}

TEST_F(StepGeometry, FacesWithNoSurfaceOrNoBoundAreLeftOut) {
  const Ref vanished =
      add("OFFSET_SURFACE('',{},-2.5,.F.)", add("DEGENERATE_TOROIDAL_SURFACE('',{},3.,5.,.F.)", axes()));
  const Ref plane = add("PLANE('',{})", axes());
  const Refs faces{face({}, vanished), face({}, plane), face({add("FACE_BOUND('',$,.T.)")}, plane),
                   ball_face(1)};
  EXPECT_NEAR(statistics(read_part(solid(faces))).area, 4 * kHalfTurn, 1e-3);
  EXPECT_THAT(warnings_,
              ElementsAre(HasSubstr("not given"), HasSubstr("degenerate"), HasSubstr("nothing bounds it")));
}

TEST_F(StepGeometry, AnOffsetOfARevolvedCircle) {
  const Scene scene =
      read_part(solid({face({}, add("OFFSET_SURFACE('',{},0.25,.F.)", revolved(upright_circle(3, 0.75))))}));
  expect_solid(scene, 12 * kHalfTurn * kHalfTurn, 6 * kHalfTurn * kHalfTurn);
  expect_exact(scene, {3, 0, 0}, from_torus, 0.002);
}

TEST_F(StepGeometry, AnEllipseExtrudedAtASlant) {
  const auto rim = [&](Vec3d center) {
    const Ref start = vertex(center + Vec3d{0, 1, 0});
    return edge(start, start, add("ELLIPSE('',{},1.25,1.)", axes(center)));
  };
  // Along (3, 0, 4), its section is a circle of radius 1.
  const Ref bottom = rim({}), top = rim({3, 0, 4}),
            profile = add("ELLIPSE('',{},1.25,1.)", axes({-3, 0, -4}));
  const Refs bounds{bound({bottom}), bound({"-" + top})};
  const Ref side = face(bounds, add("SURFACE_OF_LINEAR_EXTRUSION('',{},{})", profile,
                                    add("VECTOR('',{},1.)", direction({3, 0, 4}))));
  expect_solid(read_part(solid({side, lid(bottom, 0, false), lid(top, 4, true)})), 12.5 * kHalfTurn,
               5 * kHalfTurn);
}

TEST_F(StepGeometry, ARationalSplineWithNoKnotsAndNoEdges) {
  Refs rows;
  for (const Vec3d corner : {Vec3d{1, 0, 0}, Vec3d{1, 1, 0}, Vec3d{0, 1, 0}})
    rows.push_back(list({point(corner), point(corner + Vec3d{0, 0, 2})}));
  const Ref quarter =
      add("(BEZIER_SURFACE()BOUNDED_SURFACE()B_SPLINE_SURFACE(2,1,{0},.UNSPECIFIED.,.F.,.F.,.F.)"
          "RATIONAL_B_SPLINE_SURFACE(((1.,1.),({1},{1}),(1.,1.)))REPRESENTATION_ITEM('')SURFACE())",
          list(rows), std::sqrt(0.5));
  const Statistics facts = statistics(
      read_part(add("SHELL_BASED_SURFACE_MODEL('',({}))", add("OPEN_SHELL('',({}))", face({}, quarter)))));
  EXPECT_NEAR(facts.area, kHalfTurn, 1e-5);
  EXPECT_FALSE(facts.closed);
}

TEST_F(StepGeometry, AHoleThatIsWoundWronglyIsStillAHole) {
  const Refs bounds{polygon({{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}}),
                    polygon({{1, 1, 0}, {2, 1, 0}, {2, 2, 0}, {1, 2, 0}})};
  const Ref sheet = add("OPEN_SHELL('',({}))", add("FACE('',{})", list(bounds)));
  EXPECT_NEAR(statistics(read_part(add("SHELL_BASED_SURFACE_MODEL('',({}))", sheet))).area, 15, 1e-12);
}

TEST_F(StepGeometry, AFacetedSolid) {
  const Vec3d o{}, x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
  Refs faces;
  for (const auto& corners : {std::vector{o, y, x}, {o, x, z}, {o, z, y}, {x, y, z}})
    faces.push_back(add("FACE('',({}))", polygon(corners)));
  expect_solid(read_part(add("FACETED_BREP('',{})", shell(faces))), 1.5 + std::sqrt(0.75), 1.0 / 6);
}

TEST_F(StepGeometry, ATessellatedSolidOfStripsFansAndTriangles) {
  const Ref points =
      add("COORDINATES_LIST('',6,((9.,9.,9.),(0.,0.,0.),(1.,0.,0.),(0.,1.,0.),(0.,0.,1.),(.5,.5,0.)))");
  const Refs faces{
      add("COMPLEX_TRIANGULATED_FACE('',{},5,(),$,(2,3,4,5,6),((2,1,5,3,3)),((4,2,5,3,1)))", points),
      add("TRIANGULATED_FACE('',{},6,((0.,-1.,0.)),$,(),((2,3,5)))", points)};
  expect_solid(read_part(add("TESSELLATED_SOLID('',{},$)", list(faces))), 1.5 + std::sqrt(0.75), 1.0 / 6);
}

}  // namespace
}  // namespace raywright
