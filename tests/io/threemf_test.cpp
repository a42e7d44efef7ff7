// 3MF as the consortium specifies it.
#include "io/threemf_test.h"

#include <numbers>

#include "query/measure.h"
#include "scene/parts.h"
#include "support/textures.h"

namespace raywright {
namespace {

using ThreeMf = ThreeMfTest;

std::string assembly_xml(int id, const std::string& components) {
  return fmt::format(R"(<object id="{}"><components>{}</components></object>)", id, components);
}

std::string row_png(const std::vector<Rgba8>& pixels) {
  Image<Rgba8> image({static_cast<int>(pixels.size()), 1});
  image.pixels = pixels;
  return encode_image(image, ImageFormat::kPng);
}

/// The texture with id 10 + `number`, and a group of three coordinates in it with id 20 + `number`.
std::string texture_xml(int number, const std::string& attributes = "", const std::string& of_group = "") {
  return fmt::format(
      R"(<m:texture2d id="1{0}" path="/t{0}.png" {1}/><m:texture2dgroup id="2{0}" texid="1{0}" {2}>
      <m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0"/><m:tex2coord u="1" v="0.5"/></m:texture2dgroup>)",
      number, attributes, of_group);
}

TEST_F(ThreeMf, PlacesComponentsUnderItemsInTheFilesUnit) {
  const std::string pair = assembly_xml(
      2, R"(<component objectid="1"/><component objectid="1" transform="2 0 0 0 1 0 0 0 1 10 0 0"/>)");
  const Scene scene =
      open(model_xml(cube_object(R"(id="1" name="die")") + pair,
                     R"(<item objectid="2" transform="0 1 0 -1 0 0 0 0 1 100 50 0"/>)", R"(unit="inch")"));
  const Statistics facts = statistics(scene);
  EXPECT_EQ(facts.bounds.lower, (Vec3d{98, 50, 0}));
  EXPECT_EQ(facts.bounds.upper, (Vec3d{100, 64, 2}));
  EXPECT_NEAR(facts.volume.value(), 24, 1e-9);
  EXPECT_EQ(scene.contents->unit, "in");
  EXPECT_EQ(scene.up, Axis::kZ);
  EXPECT_THAT(part_names(*scene.root), ElementsAre("object 2", "die"));
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(ThreeMf, FindsPartsHoweverTheyAreSpeltAndConvertsTheirUnits) {
  const PackageParts parts{
      {"_rels/.rels", R"(<Relationships><Relationship Target="/t.png" Type="x/thumbnail"/>
                         <Relationship Target="/Root.model" Type="x/3dmodel"/></Relationships>)"},
      {"root.model", model_xml(assembly_xml(1, R"(<component p:path="/3D/My%20Part.model" objectid="1"/>)"))},
      {"3d\\my part.model", model_xml(cube_object(), "", R"(unit="centimeter")")}};
  for (const bool is_wide : {false, true})
    EXPECT_NEAR(statistics(load("a.3mf", zipped(parts, {is_wide}))).volume.value(), 8000, 1e-6);
}

TEST_F(ThreeMf, ReadsXmlAsCarelessWritersSaveIt) {
  const std::string plain = model_xml(cube_object());
  std::string wide = "\xFF\xFE";
  for (const char c : replaced(plain, "UTF-8", "UTF-16")) wide += {c, 0};
  for (const std::string& text :
       {"\r\n  " + plain, "\xEF\xBB\xBF" + plain, wide, replaced(plain, "UTF-8", "utf-16"),
        replaced(plain, R"(z="2")", R"(z=" +0,2E+1 ")"), replaced(plain, "<vertex ", "<core:vertex "),
        replaced(plain, "<mesh>",
                 R"(<s:slices><s:vertices><s:vertex x="1"/></s:vertices></s:slices><mesh>)")}) {
    EXPECT_NEAR(statistics(open(text)).volume.value(), 8, 1e-9) << text;
  }
}

TEST_F(ThreeMf, TrianglesOverrideTheirObjectsMaterial) {
  const Mesh mesh = first_mesh(open(model_xml(
      R"(<basematerials id="5"><base name="blue" displaycolor="#0000FF"/><base displaycolor="#ff0000ff"/></basematerials>)" +
      cube_object(R"(id="1" pid="5" pindex="0")", R"(p1="1")"))));
  EXPECT_EQ(material_of(mesh, 0)->color, kRed);
  EXPECT_EQ(material_of(mesh, 1)->color, kBlue);
  EXPECT_EQ(material_of(mesh, 11)->name, "blue");
}

TEST_F(ThreeMf, ColoursBlendBetweenCornersAndInComposites) {
  const Mesh mesh = first_mesh(open(model_xml(
      R"(<m:colorgroup id="5"><m:color color="#FF0000"/><m:color color="#00FF00"/></m:colorgroup>
         <basematerials id="6"><base displaycolor="#FF0000"/><base displaycolor="#0000FF"/></basematerials>
         <m:compositematerials id="7" matid="6" matindices="1 0"><m:composite values="0.1 0.3"/></m:compositematerials>)" +
      cube_object(R"(id="1" pid="7" pindex="0")", R"(pid="5" p1="0" p2="1" p3="0")"))));
  const auto shown = [&](size_t corner) {
    return material_of(mesh, corner / 3)->color.value * value_at(mesh, mesh.colors, corner);
  };
  for (size_t corner = 0; corner < 3; ++corner)
    EXPECT_LT(length(shown(corner) - (corner == 1 ? kGreen : kRed)), 1e-6);
  EXPECT_LT(length(shown(3) - Color{0.75F, 0, 0.25F}), 1e-6);
}

TEST_F(ThreeMf, TexturesKeepTheirCoordinatesAndTiling) {
  const PackageParts files{{"t1.png", row_png({{255, 0, 0}})}};
  const std::string corners = R"(pid="21" p1="0" p2="1" p3="2")";
  const Mesh mesh = first_mesh(open(model_xml(texture_xml(1, R"(tilestyleu="mirror" filter="nearest")") +
                                              cube_object(R"(id="1")", corners)),
                                    files));
  const Material& mapped = *material_of(mesh, 0);
  EXPECT_THAT(image_of(mapped, mapped.color).pixels, ElementsAre(Rgba8{255, 0, 0}));
  EXPECT_EQ(layout_of(mapped, mapped.color).wrap_u, TextureLayout::Wrap::kMirror);
  EXPECT_TRUE(layout_of(mapped, mapped.color).nearest);
  EXPECT_EQ(value_at(mesh, mesh.uvs, 2), (Vec2f{1, 0.5F}));
  EXPECT_EQ(material_of(mesh, 1), nullptr);
}

TEST_F(ThreeMf, OnlyAnUpperLayerHasAlphaOrEndsAtItsEdge) {
  const auto material_with = [&](const std::string& property) {
    return *material_of(
        first_mesh(open(model_xml(texture_xml(1, R"(tilestyleu="none")") +
                                  R"(<m:colorgroup id="5"><m:color color="#0000FF"/></m:colorgroup>
          <m:multiproperties id="6" pids="5 21"><m:multi pindices="0 0"/></m:multiproperties>
          <m:multiproperties id="7" pids="21 8" blendmethods="multiply"><m:multi pindices="0 0"/></m:multiproperties>
          <m:colorgroup id="8"><m:color color="#FFFFFF"/></m:colorgroup>)" +
                                  cube_object(R"(id="1" pid="5" pindex="0")", property)),
                        {{"t1.png", row_png({{255, 0, 0}, {0, 255, 0, 0}})}})),
        0);
  };
  constexpr Rgba8 kRedPixel{255, 0, 0}, kGreenPixel{0, 255, 0}, kBluePixel{0, 0, 255};
  const Material alone = material_with(R"(pid="21" p1="0" p2="1" p3="2")");
  EXPECT_THAT(image_of(alone, alone.color).pixels, ElementsAre(kRedPixel, Rgba8{0, 255, 0, 0}));
  EXPECT_FALSE(alone.uses_alpha);
  EXPECT_EQ(layout_of(alone, alone.color).wrap_u, TextureLayout::Wrap::kClamp);

  const Material base = material_with(R"(pid="7" p1="0")");
  EXPECT_THAT(image_of(base, base.color).pixels, ElementsAre(kRedPixel, kRedPixel, kGreenPixel, kGreenPixel));

  const Material upper = material_with(R"(pid="6" p1="0")");
  EXPECT_THAT(image_of(upper, upper.color).pixels,
              ElementsAre(kBluePixel, kRedPixel, kBluePixel, kBluePixel));
  EXPECT_FLOAT_EQ(layout_of(upper, upper.color).origin.x + layout_of(upper, upper.color).u.x, 0.75F);
}

TEST_F(ThreeMf, ATriangleNeedsItsFirstEntryAndThenBothOthers) {
  const auto mesh_with = [&](const std::string& property) {
    return first_mesh(open(model_xml(R"(<m:colorgroup id="5"><m:color color="#0000FF"/></m:colorgroup>
        <m:colorgroup id="6"><m:color color="#FF0000"/><m:color color="#00FF00"/></m:colorgroup>)" +
                                     cube_object(R"(id="1" pid="5" pindex="0")", property))));
  };
  for (const auto& [property, color] :
       {std::pair(R"(pid="6")", kBlue), std::pair(R"(pid="6" p2="1" p3="1")", kBlue),
        std::pair(R"(pid="6" p1="1" p2="0")", kGreen)}) {
    const Mesh mesh = mesh_with(property);
    EXPECT_EQ(material_of(mesh, 0)->color, color) << property;
    EXPECT_TRUE(mesh.colors.empty()) << property;
  }
}

TEST_F(ThreeMf, OtherProgramsMarkupIsIgnored) {
  const std::string plain = model_xml(cube_object(), R"(<item objectid="1"/>)",
                                      R"(xmlns="urn:example:any" xmlns:v="http://example.com/material/1")");
  for (const auto& [from, to] : std::to_array<std::pair<const char*, const char*>>({
           {"<item ", R"(<item v:transform="2 0 0 0 2 0 0 0 2 0 0 0" v:path="Assembly/Bracket" )"},
           {"<item ", R"(<item xmlns:path="urn:example:paths" )"},
           {"<model ", R"(<model v:unit="furlong" )"},
           {"<triangle ", R"(<triangle v:pid="4" v:p1="top" )"},
           {"<resources>", R"(<resources><v:object id="1"/><v:colorgroup/>)"},
           {"<resources>", R"(<resources><object xmlns="urn:example:other" id="1"/>)"},
           {"<vertices>", R"(<vertices><w:vertex xmlns:w="urn:example:w" x="9" y="9" z="9"/>)"},
           {"<build>", R"(<v:build><item objectid="7"/></v:build><build>)"},
       })) {
    EXPECT_NEAR(statistics(open(replaced(plain, from, to))).volume.value(), 8, 1e-9) << to;
    EXPECT_THAT(warnings_, IsEmpty()) << to;
  }
  // The address counts, and not the prefix.
  const std::string item = R"(<item objectid="1" v:path="/part.model"
      xmlns:v="http://schemas.microsoft.com/3dmanufacturing/production/2015/06"/>)";
  EXPECT_NEAR(
      statistics(open(model_xml("", item, R"(xmlns:v="urn:example:vendor")"), {{"part.model", plain}}))
          .volume.value(),
      8, 1e-9);
}

TEST_F(ThreeMf, LayersCoverAMetalByTheirAlpha) {
  const std::string resources =
      R"(<basematerials id="5" displaypropertiesid="9"><base displaycolor="#0000FF"/></basematerials>
         <m:pbmetallicdisplayproperties id="9"><ms:pbmetallic metallicness="1" roughness="0.25"/></m:pbmetallicdisplayproperties>
         <m:multiproperties id="6" pids="5 21 22" blendmethods="mix multiply"><m:multi pindices="0"/></m:multiproperties>)" +
      texture_xml(1) + texture_xml(2) + cube_object(R"(id="1" pid="6" pindex="0")");
  const Mesh mesh = first_mesh(
      open(model_xml(resources), {{"t1.png", row_png({{255, 255, 0, 255}, {255, 0, 0, 0}, {255, 0, 0, 51}})},
                                  {"t2.png", row_png({{255, 0, 255}})}}));
  const Material& material = *material_of(mesh, 0);
  EXPECT_EQ(pbr_of(material).base.metallic.value, 1);
  EXPECT_EQ(pbr_of(material).base.roughness, 0.25F);
  // In sRGB, 0.2 is level 124 and 0.8 is 231.
  EXPECT_THAT(image_of(material, material.color).pixels,
              ElementsAre(Rgba8{255, 0, 0}, Rgba8{0, 0, 255}, Rgba8{124, 0, 231}));
  EXPECT_EQ(image_of(material, pbr_of(material).base.metallic).pixels[0].g, 0);
  EXPECT_EQ(image_of(material, pbr_of(material).base.metallic).pixels[1].g, 255);
}

TEST_F(ThreeMf, DisplayPropertiesBecomeTheRenderersOwn) {
  const Mesh mesh = first_mesh(
      open(model_xml(
               R"(<basematerials id="5" displaypropertiesid="8"><base displaycolor="#0000FF"/></basematerials>
          <m:translucentdisplayproperties id="8"><m:translucent attenuation="0 500 1000" refractiveindex="1.4 1.4 1.4"/>
          </m:translucentdisplayproperties>
          <m:pbmetallictexturedisplayproperties id="9" metallictextureid="11" roughnesstextureid="11"/>)" +
               texture_xml(1, "", R"(displaypropertiesid="9")") +
               cube_object(R"(id="1" pid="5" pindex="0")", R"(pid="21" p1="0")")),
           {{"t1.png", row_png({{10, 20, 30}})}}));
  const Material& textured = *material_of(mesh, 0);
  EXPECT_FLOAT_EQ(value_at(textured, pbr_of(textured).base.roughness), 10.0F / 255);
  EXPECT_FLOAT_EQ(value_at(textured, pbr_of(textured).base.metallic), 20.0F / 255);
  EXPECT_TRUE(material_of(mesh, 1)->refracts());
  EXPECT_EQ(material_of(mesh, 1)->interior.absorption, (Color{0, 0.5F, 1}));  // for each millimetre
}

TEST_F(ThreeMf, BeamsAndBooleansHaveTheVolumesOfTheirClosedForms) {
  const auto expect_volume = [&](const std::string& object, double volume) {
    const Scene scene =
        open(model_xml(cube_object(R"(id="2")") + R"(<object id="1">)" + object + "</object>"));
    EXPECT_NEAR(measure(scene, {}, 2e-3).volume, volume, 0.01 * volume) << object;
  };
  const auto beam = [](const std::string& of_lattice, const std::string& of_beam) {
    return fmt::format(R"(<mesh><vertices><vertex x="1" y="1" z="0"/><vertex x="1" y="1" z="4"/></vertices>
        <b:beamlattice radius="1" {}><b:beams><b:beam v1="0" v2="1" {}/></b:beams></b:beamlattice></mesh>)",
                       of_lattice, of_beam);
  };
  constexpr double kHalfTurn = std::numbers::pi;
  expect_volume(beam("", ""), (4 + 4.0 / 3) * kHalfTurn);
  expect_volume(beam(R"(cap="butt")", R"(r1="2")"), 16 * kHalfTurn);
  expect_volume(beam(R"(cap="butt")", R"(r1="3" r2="0" cap1="hemisphere")"), (12 + 18) * kHalfTurn);
  expect_volume(beam(R"(ballmode="all" ballradius="2")", R"(r1="0.01")"), 64.0 / 3 * kHalfTurn);
  expect_volume(beam(R"(clippingmode="inside" clippingmesh="2")", R"(r1="0.5")"), kHalfTurn / 2);
  expect_volume(beam(R"(clippingmode="outside" clippingmesh="2" cap="butt")", R"(r1="0.5" cap1="sphere")"),
                (0.5 + 1.0 / 12) * kHalfTurn);
  expect_volume(R"(<bo:booleanshape objectid="2" operation="difference">
                   <bo:boolean objectid="2" transform="1 0 0 0 1 0 0 0 1 1 1 1"/></bo:booleanshape>)",
                7);
}

TEST_F(ThreeMf, ShowsWhatIsUsableWithAWarning) {
  const auto expect_warning = [&](const std::string& model, size_t triangles, const std::string& cause) {
    EXPECT_EQ(triangles_in_file(open(model)), triangles);
    EXPECT_THAT(warnings_, ElementsAre(AllOf(HasSubstr("a.3mf"), HasSubstr(cause))));
  };
  expect_warning(model_xml(cube_object(R"(id="1" pid="5" pindex="0")", R"(p1="7")")), 12, "not defined");
  expect_warning(model_xml(texture_xml(1) + cube_object(R"(id="1" pid="21" pindex="0")")), 12,
                 "t1.png is missing");
  expect_warning(replaced(model_xml(cube_object()), R"(x="2" y="0" z="0")", R"(x="nan" y="0" z="0")"), 8,
                 "NaN");
}

TEST_F(ThreeMf, RefusesABadModelAndSaysWhere) {
  const std::string good = model_xml(cube_object());
  const std::vector<std::pair<std::string, std::string>> cases{
      {replaced(good, R"(v3="7")", R"(v3="8")"), "a.3mf: 3D/3dmodel.model:3: vertex index 8 is out of range"},
      {replaced(good, R"(v3="7")", R"(v3="-1")"), "v3 of <triangle> must be an index"},
      {replaced(good, R"(y="2")", R"(y="two")"), ":2: y of <vertex> must be a number, and is 'two'"},
      {good.substr(0, good.size() / 2), "truncated"},
      {replaced(good, "</mesh>", ""), "malformed"},
      {replaced(good, "<model", "<!DOCTYPE model [<!ENTITY a 'b'>]><model"), "DOCTYPE"},
      {replaced(good, "<model", R"(<model unit="cubit")"), "cubit"},
      {replaced(good, "<model", R"(<model requiredextensions="v" xmlns:v="http://a.example/volumetric/1")"),
       "'volumetric/1'"},
      {model_xml(cube_object(), ""), "no items"},
      {model_xml(R"(<object id="1"><mesh/></object>)"), "no faces"},
      {model_xml(cube_object() + cube_object()), "two objects"},
      {model_xml(cube_object(), R"(<item objectid="1" transform="1 0 0"/>)"), "12 numbers"},
      {model_xml(cube_object(), R"(<item objectid="2"/>)"), "object 2 is used, but is missing"},
      {model_xml("", R"(<item objectid="1" p:path="/3D/b.model"/>)"), "3D/b.model is missing"},
      {model_xml(assembly_xml(1, R"(<component objectid="2"/>)") +
                 assembly_xml(2, R"(<component objectid="1"/>)")),
       "cycle"}};
  for (const auto& [model, cause] : cases) EXPECT_THAT(refusal_of(model), HasSubstr(cause));
}

TEST_F(ThreeMf, RefusesABadArchive) {
  const PackageParts parts{{"3D/3dmodel.model", model_xml(cube_object())}};
  std::string bytes = zipped(parts);
  EXPECT_THAT(refusal("a.3mf", bytes.substr(0, bytes.size() / 2)), HasSubstr("truncated"));
  EXPECT_THAT(refusal("a.3mf", "solid cube"), HasSubstr("not a 3MF"));
  EXPECT_THAT(refusal("a.3mf", "<html>"), HasSubstr("web page"));
  EXPECT_THAT(refusal("a.3mf", zipped({{"notes.txt", "hello"}})), HasSubstr("3D/3dmodel.model is missing"));
  EXPECT_THAT(refusal("a.3mf", zipped(parts, {true, uint64_t{1} << 40})), HasSubstr("limit"));
  EXPECT_THAT(refusal("a.3mf", zipped(parts, {false, 100})), HasSubstr("damaged"));
  bytes[bytes.find("PK\1\2") + 16] ^= 1;  // the checksum
  EXPECT_THAT(refusal("a.3mf", bytes), HasSubstr("damaged"));
}

TEST_F(ThreeMf, HoldsNestingAndInstancesToTheirLimits) {
  const auto chain = [](int length, int copies) {
    std::string objects = cube_object(fmt::format(R"(id="{}")", length + 1));
    for (int id = length; id > 0; --id) {
      const std::string component = fmt::format(R"(<component objectid="{}"/>)", id + 1);
      objects += assembly_xml(id, copies == 2 ? component + component : component);
    }
    return model_xml(objects);
  };
  EXPECT_EQ(triangles_in_file(open(chain(255, 1))), 12);
  EXPECT_THAT(refusal_of(chain(256, 1)), HasSubstr("nested components than the limit"));
  EXPECT_THAT(refusal_of(chain(70, 2)), HasSubstr("instances than the limit"));
  EXPECT_THAT(refusal_of(model_xml(replaced(std::string(300, '.'), ".", "<a>"))),
              HasSubstr("deeper than the limit"));
}

}  // namespace
}  // namespace raywright
