// The text of STEP files, their units, assemblies and colours.
#include "io/step_test.h"

#include "base/words.h"
#include "io/lua_test.h"
#include "query/measure.h"
#include "scene/contents.h"
#include "scene/inventory.h"
#include "scene/parts.h"
#include "support/zip.h"

namespace raywright {
namespace {

using Step = StepTest;

void expect_box(const Scene& scene, Vec3d lower, Vec3d upper) {
  const Bounds3d box = statistics(scene).bounds;
  EXPECT_LT(length(box.lower - lower) + length(box.upper - upper), 2e-3 * length(upper - lower))
      << box.lower.x << " " << box.lower.y << " " << box.lower.z << " to " << box.upper.x << " "
      << box.upper.y << " " << box.upper.z;
}

TEST_F(Step, TheExampleHasTheFiguresThatOpenCascadeGaveIt) {
  const Scene scene = load_model(RAYWRIGHT_SOURCE_DIR "/examples/bearing.step", options_);
  expect_solid(scene, 4445.8358 + 2781.5860 + 11 * 199.05634, 6522.8593 + 4237.3909 + 11 * 264.08141);
  EXPECT_THAT(part_names(*scene.root), ElementsAre("outer ring", "inner ring", "ball"));
  EXPECT_EQ(scene.up, Axis::kZ);
  EXPECT_EQ(scene.contents->unit, "mm");
  const std::vector<Placement> bodies = placements_in(scene);
  ASSERT_EQ(bodies.size(), 13);
  EXPECT_EQ(std::get<MeshPtr>(*bodies[2].shape), std::get<MeshPtr>(*bodies[12].shape));
}

TEST_F(Step, TextMayBeSavedInAnyWay) {
  product("part", {solid(cylinder_faces(1.25, 3))});
  std::string wrapped, wide = "\xFF\xFE";
  for (const char c : text()) {
    wrapped += wrapped.size() % 17 == 0 ? std::string{'\r', '\n', c} : std::string{c};
    wide += {c, '\0'};
  }
  for (const std::string& form :
       {wrapped, wide, "\xEF\xBB\xBF" + text(), lower_case(text()), replaced(text(), "\n", "\r"),
        replaced(replaced(text(), ",", " , /* #1; it's ( */ "), "=", " =\t"), text() + "\x1a",
        replaced(text(), "END-ISO-10303-21;", ""), replaced(text(), "1.25", "+125.E-2")})
    expect_solid(load("a.stp", form), 2 * kHalfTurn * 1.25 * 4.25, kHalfTurn * 1.25 * 1.25 * 3);
}

TEST_F(Step, ItMayBePackedEitherWayOrHaveNoExtension) {
  product("part", {solid({ball_face(1)})});
  options_.guesses_format = true;
  for (const auto& [name, bytes] : {std::pair("a.stpZ", gzipped(text())),
                                    {"a.stpz", zipped({{"a.stp", text()}})},
                                    {"a.step.gz", gzipped(text())},
                                    {"a", text()}})
    expect_solid(load(name, bytes), 4 * kHalfTurn, 4 * kHalfTurn / 3);
}

TEST_F(Step, NamesAreDecodedAndABlankOneGivesWayToTheId) {
  product(R"(Geh\X\E4use \X2\652F67B6\X0\ \X4\0001F600\X0\ \S\d (Ann''s; #1) a\\b C:\Bob's)",
          {solid({ball_face(1)})});
  product(" ", {solid({ball_face(2)})});
  EXPECT_THAT(part_names(*read().root),
              ElementsAre(R"(Gehäuse 支架 😀 ä (Ann's; #1) a\b C:\Bob's)", "its id"));
}

TEST_F(Step, EachRepresentationHasItsOwnUnits) {
  const Ref origin = axes(), place_in_metres = axes({1, 0, 0});
  const Product part =
      product("inch", {origin, solid({ball_face(1)})}, {converted("LENGTH", 2.54, si_length(".CENTI."))});
  place(part, origin, product("metres", {place_in_metres}, {si_length("$")}), place_in_metres);
  expect_box(read(), {974.6, -25.4, -25.4}, {1025.4, 25.4, 25.4});
}

TEST_F(Step, AnglesMayBeInRoundedDegrees) {
  const Ref base = ring(1, 1);
  const Refs bounds{bound({"-" + base})};
  const Ref side = face(bounds, add("CONICAL_SURFACE('',{},0.,45.)", axes()));
  const Ref cone = solid({side, lid(base, 1, true)});
  expect_solid(read_part(cone, {converted("PLANE_ANGLE", 0.01745, radian())}),
               kHalfTurn * (1 + std::numbers::sqrt2), kHalfTurn / 3);
}

TEST_F(Step, AComponentIsPlacedWhicheverIsNamedFirst) {
  const Ref from = axes({0, 0, 1}), one = axes({10, 0, 0}, {1, 0, 0}, {0, 1, 0}), other = axes({0, 20, 0});
  const Product rod = product("rod", {from, solid(cylinder_faces(1, 5))}),
                whole = product("whole", {one, other});
  place(rod, from, whole, one);
  place(rod, from, whole, other, /*is_turned=*/true);
  const Scene scene = read();
  expect_box(scene, {-1, -1, -1}, {14, 21, 4});
  EXPECT_THAT(part_names(*scene.root), ElementsAre("rod"));
}

TEST_F(Step, MappedItemsPlaceAndMirrorAPart) {
  const Ref origin = axes();
  const Product rod = product("rod", {origin, solid(cylinder_faces(1, 5))});
  const Ref map = add("REPRESENTATION_MAP({},{})", origin, rod.representation);
  const Refs mirror{direction({1, 0, 0}), direction({0, 1, 0}), point({}), "2.", direction({0, 0, -1})};
  const Ref moved = add("MAPPED_ITEM('',{},{})", map, axes({7, 0, 0}));
  product("pair",
          {moved, add("MAPPED_ITEM('',{},{})", map,
                      add("CARTESIAN_TRANSFORMATION_OPERATOR_3D('','','',{})", fmt::join(mirror, ",")))});
  // One that only serves a style places nothing.
  add("DRAUGHTING_MODEL('',({}),$)", add("MAPPED_ITEM('',{},{})", map, axes({99, 0, 0})));
  const Scene scene = read();
  expect_box(scene, {-2, -2, -10}, {8, 2, 5});
  expect_solid(scene, 5 * 12 * kHalfTurn, 9 * 5 * kHalfTurn);
}

TEST_F(Step, AMappedItemMayNameWhatIsRelatedToAPartsShape) {
  const Ref origin = axes(), shapes = representation({origin, solid({ball_face(1)})});
  add("SHAPE_REPRESENTATION_RELATIONSHIP('','',{},{})", product("ball", {origin}).representation, shapes);
  const Ref map = add("REPRESENTATION_MAP({},{})", origin, shapes);
  product("top", {add("MAPPED_ITEM('',{},{})", map, axes({7, 0, 0}))});
  expect_box(read(), {6, -1, -1}, {8, 1, 1});
}

TEST_F(Step, OneUseOfAPartMayHaveItsOwnColour) {
  const Ref origin = axes(), body = solid({ball_face(1)});
  const Product ball = product("ball", {origin, body}), pair = product("pair", {origin});
  const Ref usual = add("STYLED_ITEM('',({}),{})", style(add("COLOUR_RGB('',1.,0.,0.)")), body);
  place(ball, origin, pair, origin);
  const Ref usage = place(ball, origin, pair, origin);
  add("CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM('',({}),{},{},({}))", style(add("COLOUR_RGB('',0.,0.,1.)")),
      body, usual, usage);
  const Scene scene = read();
  const std::vector<const Material*> materials = materials_in_use(scene);
  ASSERT_EQ(materials.size(), 2);
  EXPECT_EQ(materials[0]->color.value, kRed);
  EXPECT_EQ(materials[1]->color.value, kBlue);
}

TEST_F(Step, RelatedShapesCountAndSupplementalOnesDoNot) {
  const Product part = product("part", {axes()});
  add("SHAPE_REPRESENTATION_RELATIONSHIP('','',{},{})", part.representation,
      representation({solid({ball_face(1)})}));
  add("CONSTRUCTIVE_GEOMETRY_REPRESENTATION_RELATIONSHIP('','',{},{})", part.representation,
      representation({solid({ball_face(5)})}));
  expect_solid(read(), 4 * kHalfTurn, 4 * kHalfTurn / 3);
}

TEST_F(Step, AFacesColourComesBeforeItsBodys) {
  const Refs faces = cylinder_faces(1, 2);
  const Ref body = solid(faces);
  const auto named = [&](const char* name) {
    return style(add("DRAUGHTING_PRE_DEFINED_COLOUR('{}')", name));
  };
  add("OVER_RIDING_STYLED_ITEM('',({}),{},$)", named("blue"), faces[2]);
  add("STYLED_ITEM('',({}),{})", named("green"), faces[2]);
  add("STYLED_ITEM('',({}),{})", style(add("COLOUR_RGB('',1.,0.5,0.)")), body);
  const Scene scene = read_part(body);
  const Mesh& mesh = *std::get<MeshPtr>(*placements_in(scene).at(0).shape);
  EXPECT_EQ(material_of(mesh, 0)->color.value, srgb_to_linear(Color{1, 0.5F, 0}));
  EXPECT_EQ(material_of(mesh, mesh.face_count() - 1)->color.value, kBlue);
}

class StepFiles : public StepTest {
 protected:
  static std::string assembly_of(const std::string& file) {
    StepWriter top;
    const Ref origin = top.axes(), there = top.axes({10, 0, 0});
    const Product part = top.product("left", {origin});
    top.place(part, origin, top.product("top", {there}), there);
    top.add("APPLIED_DOCUMENT_REFERENCE({},'',({}))", top.add("DOCUMENT_FILE('{}','','',$,'',$)", file),
            part.definition);
    return top.text();
  }
};

TEST_F(StepFiles, AnAssemblysPartsAreReadFromItsFolderAlone) {
  product("ball", {solid({ball_face(1)})});
  load("Ball.STP", text());
  const Scene scene = load("top.stp", assembly_of(R"(C:\\Work\\ball.stp)"));
  expect_box(scene, {9, -1, -1}, {11, 1, 1});
  EXPECT_THAT(part_names(*scene.root), ElementsAre("left"));

  folder_.write("secret.stp", text());
  EXPECT_THAT(refusal("top.stp", assembly_of("../secret.stp")), HasSubstr("no faces"));
  EXPECT_THAT(warnings_,
              ElementsAre(AllOf(HasSubstr("top.stp:"), HasSubstr("left out"), HasSubstr("--allow-read"))));
  EXPECT_THAT(refusal("top.stp", assembly_of("top.stp")), HasSubstr("contains itself"));
}

TEST_F(Step, AnErrorGivesTheLineTheEntityAndTheCause) {
  product("part", {solid(cylinder_faces(1, 2))});
  const std::string first = "#1=CARTESIAN_POINT('',(1.0,0.0,0.0));";
  const auto with_first = [&](const std::string& other) {
    return refusal("a.step", replaced(text(), first, other));
  };
  EXPECT_THAT(with_first(""), HasSubstr("a.step:6: #2: it refers to #1, which is not in the file"));
  EXPECT_THAT(with_first("#1=CARTESIAN_POINT('',(1.,x,0.));"),
              HasSubstr("a.step:5: #1: expected a number, not 'x'"));
  EXPECT_THAT(with_first("#1=CARTESIAN_POINT('',(1.E99,0.,0.));"),
              HasSubstr("a.step:5: #1: a coordinate is too great"));
  EXPECT_THAT(with_first("#1=CARTESIAN_POINT('');"),
              HasSubstr("a.step:5: #1: this CARTESIAN_POINT has too few"));
  EXPECT_THAT(with_first(first + "\n" + first), HasSubstr("a.step:6: #1: line 5 has the same number"));
  EXPECT_THAT(refusal("a.step", text().substr(0, text().find("#9="))), HasSubstr("truncated"));
  EXPECT_THAT(refusal("a.step", "solid a"), HasSubstr("not a STEP file"));
  EXPECT_THAT(refusal("a.step", StepWriter().text()), HasSubstr("no faces"));
}

TEST_F(Step, AFaceThatCannotBeBuiltIsNamedAndLeavesItsSolidOpen) {
  const Refs faces = cylinder_faces(1, 2);
  product("part", {solid(faces)});
  const Scene scene = load("a.step", replaced(text(), "CYLINDRICAL_SURFACE", "SURFACE_REPLICA"));
  const Statistics facts = statistics(scene);
  EXPECT_THAT([&] { measure(scene, {}, 0.01); },
              testing::ThrowsMessage<Error>(HasSubstr("solid or shell is open")));
  EXPECT_THAT(warnings_, ElementsAre(AllOf(HasSubstr(faces[0] + ": this face is left out"),
                                           HasSubstr("SURFACE_REPLICA"))));
  EXPECT_FALSE(facts.closed);
  EXPECT_NEAR(facts.area, 2 * kHalfTurn, 1e-3);
}

TEST_F(Step, CyclesAreRefused) {
  const Ref origin = axes();
  const Product one = product("one", {origin}), other = product("other", {origin});
  place(one, origin, other, origin);
  place(other, origin, one, origin);
  EXPECT_THAT(refusal("a.step", text()), HasSubstr("contains itself"));

  StepWriter loop;
  const Ref surface = loop.add("OFFSET_SURFACE('',#1,1.,.F.)");
  loop.product("part", {loop.solid({loop.face({}, surface)})});
  EXPECT_THAT(refusal("a.step", loop.text()), HasSubstr("#1: the surface is defined by itself"));
}

TEST_F(Step, ALongEntityThatIsUsedWithoutEndIsRefused) {
  const Ref corner = add("CARTESIAN_POINT('{}',(0.,0.,0.))", std::string(1 << 20, 'a'));
  const Ref loop = add("POLY_LOOP('',{})", list(Refs(10'000, corner)));
  product("part", {solid({add("FACE('',({}))", add("FACE_BOUND('',{},.T.)", loop))})});
  EXPECT_THAT(refusal("a.step", text()), HasSubstr("absurdly often"));
}

TEST_F(Step, AnAssemblyThatDoublesFortyTimesIsRefused) {
  const Ref origin = axes();
  Product part = product("ball", {origin, solid({ball_face(1)})});
  for (int level = 0; level < 40; ++level) {
    const Product pair = product("pair", {origin});
    for (int i = 0; i < 2; ++i) place(part, origin, pair, origin);
    part = pair;
  }
  EXPECT_THAT(refusal("a.step", text()), HasSubstr("more instances than the limit"));
}

}  // namespace
}  // namespace raywright
