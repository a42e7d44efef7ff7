// 3MF as slicers save it, and choosing plates and parts.
#include "io/threemf_test.h"
#include "query/measure.h"
#include "scene/parts.h"

namespace raywright {
namespace {

constexpr const char* kBambuColors = R"({"filament_colour": ["#0000FF", "#FF0000FF", "#00FF00"]})";

class SlicerProject : public ThreeMfTest {
 protected:
  Scene open_painted(const std::string& code) {
    return open(model_xml(cube_object(R"(id="1")", "paint_color=\"" + code + "\"")),
                {{"Metadata/project_settings.config", kBambuColors}});
  }

  /// The area of the faces of a colour, and their centroid.
  static std::pair<double, Vec3d> patch_of(const Mesh& mesh, Color color) {
    double total = 0;
    Vec3d moment;
    const Polygons faces = polygons_of(mesh);
    for (size_t i = 0; i < faces.size(); ++i) {
      if (!material_of(mesh, i) || material_of(mesh, i)->color != color) continue;
      const double area = length(cross(faces[i][1] - faces[i][0], faces[i][2] - faces[i][0])) / 2;
      total += area;
      moment += (faces[i][0] + faces[i][1] + faces[i][2]) * (area / 3);
    }
    return {total, moment / total};
  }

  /// Two copies of "bolt" and one of "nut", on two plates.
  Scene open_plates() {
    const auto on_plate = [](int object, int instance) {
      return fmt::format(R"(<model_instance><metadata key="object_id" value="{}"/>
                            <metadata key="instance_id" value="{}"/></model_instance>)",
                         object, instance);
    };
    return open(model_xml(cube_object() + cube_object(R"(id="2")"), R"(<item objectid="1"/>
                     <item objectid="2" transform="1 0 0 0 1 0 0 0 1 310 0 0"/>
                     <item objectid="1" transform="1 0 0 0 1 0 0 0 1 300 0 0"/>)"),
                {{"Metadata/model_settings.config",
                  R"(<config><object id="1"><metadata key="name" value="bolt"/></object>
                     <object id="2"><metadata key="name" value="nut"/></object><plate>)" +
                      on_plate(1, 0) + R"(</plate><plate><metadata key="plater_name" value="spares"/>)" +
                      on_plate(1, 1) + on_plate(2, 0) + "</plate></config>"}});
  }
};

TEST_F(SlicerProject, PaintNamesAFilament) {
  EXPECT_THAT(colors_in_use(open_painted("8")), ElementsAre(kRed, kBlue));
  EXPECT_THAT(colors_in_use(open_painted("0C")), ElementsAre(kGreen, kBlue));
  EXPECT_EQ(materials_in_use(open_painted("2FC")).at(0)->name, "filament 20");
  for (const char* damaged : {"83", "C", "x"}) {
    EXPECT_THAT(colors_in_use(open_painted(damaged)), ElementsAre(kBlue));
    EXPECT_THAT(warnings_, ElementsAre(HasSubstr("damaged")));
  }
}

TEST_F(SlicerProject, PaintDividesATriangleAndLeavesTheMeshClosed) {
  struct Case {
    const char* code;
    double area;
    Vec3d thrice_centroid;
  };
  // The triangle's corners are (0, 0), (2, 0) and (2, 2).
  for (const auto& [code, area, thrice_centroid] :
       {Case{"801", 1, {4, 1, 6}}, Case{"085", 1, {3, 1, 6}}, Case{"8002", 0.5, {2, 1, 6}},
        Case{"008A", 1, {4, 1, 6}}, Case{"08003", 0.5, {5, 1, 6}}, Case{"00083", 0.5, {4, 2, 6}},
        Case{"800030003", 0.125, {1, 0.5, 6}}}) {
    const Scene scene = open_painted(code);
    const auto [red_area, centroid] = patch_of(first_mesh(scene), kRed);
    EXPECT_EQ(red_area, area) << code;
    EXPECT_LT(length(centroid * 3.0 - thrice_centroid), 1e-12) << code;
    EXPECT_NEAR(statistics(scene).volume.value_or(0), 8, 1e-12) << code;
    EXPECT_EQ(triangles_in_file(scene), 12);
  }
}

TEST_F(SlicerProject, PrusaVolumesAreRunsOfTriangles) {
  std::string volumes;
  int first = 0;
  for (const char* type :
       {"ModelPart", "ModelPart", "NegativeVolume", "ParameterModifier", "SupportBlocker"}) {
    volumes += fmt::format(R"(<volume firstid="{}" lastid="{}"><metadata key="volume_type" value="{}"/>
                              <metadata key="extruder" value="{}"/></volume>)",
                           first, first + 11, type, first == 12 ? 3 : 0);
    first += 12;
  }
  const std::string cubes = cubes_xml({{{}, 2}, {{5, 0, 0}, 1}, {{1, 1, 1}, 2}, {{}, 9}, {{}, 7}},
                                      R"(slic3rpe:mmu_segmentation="4")");
  const Scene scene = open(
      model_xml(R"(<object id="1">)" + cubes + "</object>"),
      {{"Metadata/Slic3r_PE_model.config",
        R"(<config><object id="1"><metadata key="extruder" value="2"/>)" + volumes + "</object></config>"},
       {"Metadata/Slic3r_PE.config",
        "; extruder_colour = \"\";\"#FF0000\";\r\n; filament_colour = #0000FF;#FFFFFF;#00FF00\r\n"}});
  EXPECT_NEAR(measure(scene, {}, 2e-3).volume, 8 - 1 + 1, 0.08);
  EXPECT_THAT(colors_in_use(scene), ElementsAre(kBlue, kRed, kGreen));
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(SlicerProject, BambuVolumesAreComponentsWhichMayShareAMesh) {
  const std::string model =
      model_xml(R"(<object id="1"><components><component p:path="/3D/o.model" objectid="7"/>
      <component p:path="/3D/o.model" objectid="7" transform="1 0 0 0 1 0 0 0 1 1 1 1"/>
      <component p:path="/3D/o.model" objectid="8" transform="5 0 0 0 5 0 0 0 5 0 0 0"/></components></object>)");
  PackageParts parts{
      {"3D/o.model", model_xml(cube_object(R"(id="7")") + cube_object(R"(id="8" type="other")"), "")},
      {"Metadata/project_settings.config", kBambuColors},
      {"Metadata/model_settings.config", R"(<config><object id="1">
      <part id="7" subtype="normal_part"><metadata key="name" value="body"/><metadata key="extruder" value="2"/></part>
      <part id="7" subtype="negative_part"/><part id="8" subtype="modifier_part"/></object></config>)"}};
  const Scene scene = open(model, parts);
  EXPECT_NEAR(measure(scene, {}, 2e-3).volume, 7, 0.07);
  EXPECT_THAT(colors_in_use(scene), ElementsAre(kRed));
  EXPECT_THAT(part_names(*scene.root), ElementsAre("object 1", "body"));

  parts["3D/o.model"] = replaced(parts["3D/o.model"], R"(<triangle v1="4" v2="5" v3="7" />)", "");
  EXPECT_EQ(triangles_in_file(open(model, parts)), 11);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("a cut is left out, since a mesh is open")));

  parts["Metadata/model_settings.config"] = "<config>&";
  EXPECT_EQ(triangles_in_file(open(model, parts)), 22);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("model_settings.config")));
}

TEST_F(SlicerProject, ShowsOnePlateAtATime) {
  const Scene first = open_plates();
  EXPECT_EQ(statistics(first).bounds.upper.x, 2);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("plate 1 of 2")));
  EXPECT_EQ(first.contents->plates.at(1).name, "spares");
  EXPECT_THAT(first.contents->plates.at(1).parts, ElementsAre("bolt", "nut"));

  options_.plate = 2;
  EXPECT_EQ(statistics(open_plates()).bounds.size().x, 12);
  EXPECT_THAT(warnings_, IsEmpty());
  options_.objects = {"bolt"};
  EXPECT_EQ(statistics(open_plates()).bounds.upper.x, 302);

  options_.plate.reset();
  options_.objects = {"NUT"};
  EXPECT_EQ(statistics(open_plates()).bounds.lower.x, 310);
  options_.plate = 3;
  EXPECT_THAT([&] { open_plates(); }, testing::ThrowsMessage<Error>(HasSubstr("no plate 3: the file has 2")));
}

TEST_F(SlicerProject, PrusaBedsAreToldByWhereItemsStand) {
  const auto open_with_second_at = [&](double x) {
    const auto item = [](double at) {
      return fmt::format(R"(<item objectid="1" transform="1 0 0 0 1 0 0 0 1 {} 100 0"/>)", at);
    };
    return open(model_xml(cube_object(), item(100) + item(x)),
                {{"Metadata/Slic3r_PE.config", "; bed_shape = 0x0,250x0,250x210,0x210\n"}});
  };
  EXPECT_EQ(triangles_in_file(open_with_second_at(200)), 24);
  EXPECT_EQ(triangles_in_file(open_with_second_at(300)), 24);  // between the beds
  EXPECT_EQ(open_with_second_at(450).contents->plates.size(), 2);
}

using PartChoice = ModelTest;

TEST_F(PartChoice, TakesObjectsAndGroupsOfAnObjEvenIfTheyTouch) {
  const std::string text =
      "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no chair\ng seat\nf 1 2 3\ng legs\nf 1 2 4\nf 1 3 4\no table\nf 2 "
      "3 4\n";
  EXPECT_THAT(part_names(*load("a.obj", text).root), ElementsAre("chair", "seat", "legs", "table"));
  const auto triangles_of = [&](std::vector<std::string> names) {
    options_.objects = std::move(names);
    return statistics(load("a.obj", text)).triangles;
  };
  EXPECT_EQ(triangles_of({"chair"}), 3);
  EXPECT_EQ(triangles_of({"legs"}), 2);
  EXPECT_EQ(triangles_of({"seat", "table"}), 2);
  options_.objects = {"tabel"};
  EXPECT_THAT(refusal("a.obj", text), HasSubstr("no part is named 'tabel'; the nearest are 'table', "));
  options_ = {.plate = 2};
  EXPECT_THAT(refusal("a.obj", text), HasSubstr("no plate 2"));
}

}  // namespace
}  // namespace raywright
