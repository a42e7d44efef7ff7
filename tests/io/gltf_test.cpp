#include "io/gltf_test.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/format.h>
#include <meshoptimizer.h>

#include "scene/statistics.h"

namespace raywright {
namespace {

const Polygon kGltfTriangle{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};

TEST_F(GltfTest, BuffersMayBeEmbeddedOrBeside) {
  EXPECT_EQ(corners_in(scene()), kGltfTriangle);
  EXPECT_EQ(corners_in(load("really_binary.gltf", file_.glb())), kGltfTriangle);
  file_.set("/buffers/0/uri",
            R"("data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA")");
  EXPECT_EQ(corners_in(load("a.gltf", "\xEF\xBB\xBF" + file_.text())), kGltfTriangle);

  folder_.write("model/the data.bin", file_.binary);
  folder_.write("model/100%25.bin", file_.binary);
  for (const char* uri : {R"("the%20data.bin")", R"("The Data.BIN")", R"("100%25.bin")"})
    EXPECT_EQ(corners_in(load("a.gltf", file_.set("/buffers/0/uri", uri).text())), kGltfTriangle) << uri;
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(GltfTest, BuffersAreConfined) {
  folder_.write("secret.bin", file_.binary);
  for (const char* uri : {R"("../secret.bin")", R"("%2e%2e%2fsecret.bin")"})
    EXPECT_THAT(refusal("a.gltf", file_.set("/buffers/0/uri", uri).text()), HasSubstr("--allow-read")) << uri;
  options_.readable_folders = {folder_.path()};
  EXPECT_EQ(corners_in(load("a.gltf", file_.text())), kGltfTriangle);
}

TEST_F(GltfTest, NodesScaleThenTurnThenMoveAndShareTheirMesh) {
  file_.set("/nodes", R"([
    {"translation": [10, 0, 0], "rotation": [0, 0, 1, 1], "scale": [2, 3, 1], "children": [1, 2]},
    {"mesh": 0, "name": "left"},
    {"mesh": 0, "matrix": [0,0,1,0, 0,1,0,0, -1,0,0,0, 0,0,5,1]},
    {"mesh": 0, "name": "in no scene"}])");
  file_.set("/scenes", R"([{"nodes": [0]}])");
  const Scene loaded = scene();
  EXPECT_THAT(corners_in(loaded), ElementsAre(at_point(10, 0, 0), at_point(10, 2, 0), at_point(7, 0, 0),
                                              at_point(10, 0, 5), at_point(10, 0, 6), at_point(7, 0, 5)));
  EXPECT_EQ(meshes_in(loaded)[0], meshes_in(loaded)[1]);
  EXPECT_EQ(loaded.root->children.at(0)->children.at(0)->name, "left");
}

TEST_F(GltfTest, InstancesLieInsideTheirNode) {
  file_.set("/nodes/0/scale", "[2, 2, 2]");
  const std::string place = "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/";
  file_.set(place + "TRANSLATION", file_.add<float>("VEC3", {0, 0, 1, 0, 0, 2}));
  file_.set(place + "ROTATION", file_.add<int8_t>("VEC4", {0, 0, 0, 127, 0, 0, 127, 0}, true));
  EXPECT_THAT(corners_in(scene()), ElementsAre(at_point(0, 0, 2), at_point(2, 0, 2), at_point(0, 2, 2),
                                               at_point(0, 0, 4), at_point(-2, 0, 4), at_point(0, -2, 4)));
}

TEST_F(GltfTest, StripsAndFansJoinIntoOneSolid) {
  file_.add<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1});
  file_.add<uint8_t>("SCALAR", {0, 2, 1, 3, 3});
  file_.add<uint16_t>("SCALAR", {0, 1, 3, 2});
  file_.set("/meshes/0/primitives", R"([{"attributes": {"POSITION": 1}, "indices": 2, "mode": 5},
    {"attributes": {"POSITION": 1}, "indices": 3, "mode": 6},
    {"attributes": {"POSITION": 1}, "mode": 1}])");
  const Polygons faces = polygons_of(mesh());
  ASSERT_EQ(faces.size(), 4);
  for (const Polygon& face : faces)
    EXPECT_GT(dot(cross(face[1] - face[0], face[2] - face[0]), face[0] - Vec3d::all(0.1)), 0);
  EXPECT_NEAR(statistics(scene()).volume.value_or(0), 1.0 / 6, 1e-12);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("a.glb: left out lines")));
}

TEST_F(GltfTest, AccessorsMayBeQuantisedInterleavedAndSparse) {
  file_.set("@/attributes/POSITION",
            file_.add<int16_t>("VEC3", {0, 0, 0, 9, 32767, 0, 0, 9, 0, -32768, 0, 9}, true));
  file_.set("/accessors/1/count", 3).set("/bufferViews/1/byteStride", 8);
  EXPECT_EQ(corners_in(scene()), (Polygon{{0, 0, 0}, {1, 0, 0}, {0, -1, 0}}));

  file_.add<uint8_t>("SCALAR", {2});
  file_.add<int16_t>("VEC3", {0, 0, 32767});
  file_.set(
      "/accessors/1/sparse",
      R"({"count": 1, "indices": {"bufferView": 2, "componentType": 5121}, "values": {"bufferView": 3}})");
  EXPECT_EQ(corners_in(scene()), (Polygon{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}));
  file_.set("/accessors/1/bufferView", "null");
  EXPECT_EQ(corners_in(scene()), (Polygon{{0, 0, 0}, {0, 0, 0}, {0, 0, 1}}));
}

TEST_F(GltfTest, PrimitivesKeepTheirOwnColoursNormalsAndMaterials) {
  file_.add<uint8_t>("VEC4", {255, 0, 0, 255, 0, 51, 0, 255, 0, 0, 255, 255}, true);
  file_.set("/materials", R"([{"name": "paint"}, {"extensions": {
    "KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_volume": {"thicknessFactor": 1}}}])");
  file_.set("/meshes/0/primitives", R"([{"attributes": {"POSITION": 0}},
    {"attributes": {"POSITION": 0}, "material": 1},
    {"attributes": {"POSITION": 0, "COLOR_0": 1, "NORMAL": 0}, "material": 0},
    {"attributes": {"POSITION": 0}, "material": 0}])");
  const std::vector<MeshPtr> meshes = meshes_in(scene());
  ASSERT_EQ(meshes.size(), 2);
  const Mesh& joined = *meshes[0];
  EXPECT_EQ(material_of(joined, 0), nullptr);
  EXPECT_EQ(material_of(joined, 2)->name, "paint");
  EXPECT_EQ(value_at(joined, joined.colors, 1), Color::all(1));
  EXPECT_EQ(value_at(joined, joined.colors, 4), (Color{0, 0.2F, 0}));
  EXPECT_EQ(value_at(joined, joined.colors, 8), Color::all(1));
  EXPECT_EQ(value_at(joined, joined.normals, 4), (Vec3f{1, 0, 0}));
  EXPECT_EQ(value_at(joined, joined.normals, 8), Vec3f{});
  EXPECT_TRUE(meshes[1]->materials.at(0)->refracts());
  EXPECT_EQ(meshes[1]->crease_angle, 0);
}

TEST_F(GltfTest, DracoIsUnpackedAndItsDamageIsNamed) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const std::array<float, 9> positions{0, 0, 0, 2, 0, 0, 0, 3, 0};
  const std::array<uint8_t, 3> color{255, 51, 0};
  builder.SetPerFaceAttributeValueForFace(
      builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8), draco::FaceIndex(0),
      color.data());
  builder.SetAttributeValuesForFace(
      builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32), draco::FaceIndex(0),
      &positions[0], &positions[3], &positions[6]);
  draco::EncoderBuffer packed;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
  file_.add_view({packed.data(), packed.size()});
  file_.set("/accessors", R"([{"componentType": 5126, "count": 3, "type": "VEC3"},
    {"componentType": 5121, "normalized": true, "count": 3, "type": "VEC3"}])");
  file_.set("@/attributes/COLOR_0", 1).set("/extensionsRequired", R"(["KHR_draco_mesh_compression"])");
  file_.set("@/extensions/KHR_draco_mesh_compression",
            R"({"bufferView": 1, "attributes": {"COLOR_0": 0, "POSITION": 1}})");
  EXPECT_THAT(corners_in(scene()), testing::UnorderedElementsAre(Vec3d{}, Vec3d{2, 0, 0}, Vec3d{0, 3, 0}));
  EXPECT_EQ(mesh().colors.values.at(0), (Color{1, 0.2F, 0}));

  file_.set("/bufferViews/1/byteLength", packed.size() / 2);
  EXPECT_THAT(refusal("a.glb", file_.glb()), HasSubstr("KHR_draco_mesh_compression is damaged"));
}

TEST_F(GltfTest, MeshoptIsUnpackedButNotOnItsOwnWord) {
  std::vector<uint8_t> packed(meshopt_encodeVertexBufferBound(3, 12));
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), file_.binary.data(), 3, 12));
  file_.add_view(std::string(packed.begin(), packed.end()));
  file_.set("/buffers/1", R"({"byteLength": 36})").set("/bufferViews/0/buffer", 1);
  const std::string place = "/bufferViews/0/extensions/EXT_meshopt_compression";
  file_.set(place, R"({"buffer": 0, "byteOffset": 36, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"})");
  file_.set(place + "/byteLength", packed.size());
  EXPECT_EQ(corners_in(scene()), kGltfTriangle);
  EXPECT_THAT(refusal("a.glb", file_.set(place + "/count", 4'000'000'000).glb()), HasSubstr("truncated"));
  EXPECT_THAT(refusal("a.glb", file_.set(place + "/byteStride", 7).glb()), HasSubstr("stride"));
}

TEST_F(GltfTest, FacesOfNanVerticesAreLeftOutInTheOneWarning) {
  file_.set("@/attributes/POSITION", file_.add<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, NAN, 0, 0}));
  file_.set("@/indices", file_.add<uint8_t>("SCALAR", {0, 1, 3, 0, 1, 2}));
  file_.set("/extensionsUsed", R"(["ACME_sparkle"])")
      .set("/extensionsRequired", R"(["KHR_materials_iridescence"])");
  EXPECT_EQ(corners_in(scene()), kGltfTriangle);
  EXPECT_THAT(warnings_, ElementsAre(AllOf(HasSubstr("NaN"), HasSubstr("ACME_sparkle"),
                                           testing::Not(HasSubstr("iridescence")))));
}

TEST_F(GltfTest, FaultsAreNamedWithTheirPlace) {
  struct Fault {
    const char *place, *value, *message;
  };
  file_.add<uint8_t>("SCALAR", {0, 1, 3});
  for (
      const auto& [place, value, message] : {
          Fault{"/asset/version", R"("1.0")", "only 2.0"},
          {"/asset", "null", "not glTF"},
          {"/extensionsRequired", R"(["ACME_magic"])", "requires the extension 'ACME_magic'"},
          {"/nodes/0/mesh", "1", "nodes[0].mesh has the index 1, which is out of range"},
          {"/nodes/0/mesh", "-1", "nodes[0].mesh must be a whole number"},
          {"/nodes/0/mesh", "null", "no faces"},
          {"/nodes/0/scale", "[1, 2]", "nodes[0].scale must have 3 numbers"},
          {"/nodes/0/scale", "[1e300, 1, 1]", "beyond"},
          {"/nodes/0/children", "[0]", "cycle"},
          {"/nodes", R"([{"children": [1]}, {"children": [2]}, {"children": [1]}])", "cycle"},
          {"/nodes", "{}", "nodes must be an array"},
          {"@/indices", "1", "primitives[0] has the vertex index 3, which is out of range"},
          {"@/attributes/POSITION", "1", "POSITION has elements of 1 numbers, and needs 3"},
          {"@/mode", "1", "no faces or points, so nothing to draw (left out: lines)"},
          {"@/material", "0", "there are 0 materials"},
          {"/accessors/0/count", "4", "accessors[0] is truncated"},
          {"/accessors/0/count", "4000000000", "more triangles than the limit"},
          {"/accessors/0/componentType", "7", "accessors[0].componentType"},
          {"/accessors/0/type", "null", "accessors[0].type is missing"},
          {"/accessors/0", R"({"componentType": 5126, "count": 300000000, "type": "VEC3"})",
           "no buffer view"},
          {"/accessors/0/sparse",
           R"({"count": 3, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0}})",
           "sparse has the index 3"},
          {"/bufferViews/0/byteOffset", "8", "bufferViews[0] runs past the end"},
          {"/bufferViews/0/byteStride", "4", "byteStride does not fit"},
          {"/buffers/0/byteLength", "4000000000", "buffers[0] is truncated"},
          {"/buffers/0/uri", R"("absent.bin")", "'absent.bin' is missing"},
          {"/buffers/0/uri", R"("data:;base64,@@")", "not valid base64"},
      }) {
    EXPECT_THAT(refusal("a.glb", GltfFile(file_).set(place, value).glb()),
                AllOf(HasSubstr("a.glb: "), HasSubstr(message)));
  }
  EXPECT_THAT(refusal("a.gltf", "{\n\"asset\": oops}"), HasSubstr("a.gltf:2: this is not valid JSON"));
}

TEST_F(GltfTest, FilesCutAnywhereAreTruncated) {
  const std::string glb = file_.glb(), text = file_.text();
  for (size_t size = 4; size < glb.size(); size += 5)
    EXPECT_THAT(refusal("a.glb", glb.substr(0, size)), HasSubstr("truncated")) << size;
  for (size_t size = 1; size < text.size(); size += 5)
    EXPECT_THAT(refusal("a.gltf", text.substr(0, size)), HasSubstr("truncated")) << size;
}

TEST_F(GltfTest, DepthIsLimited) {
  EXPECT_THAT(refusal("a.gltf", std::string(100'000, '[') + std::string(100'000, ']')),
              HasSubstr("an object"));
  std::string nodes = "[";
  for (int i = 1; i <= 4000; ++i) nodes += fmt::format(R"({{"children": [{}]}},)", i);
  EXPECT_THAT(refusal("a.glb", file_.set("/nodes", nodes + R"({"mesh": 0}])").glb()),
              HasSubstr("more levels of nodes than the limit of 4000"));
  EXPECT_EQ(corners_in(load("a.glb", file_.set("/nodes/0", "{}").glb())), kGltfTriangle);
}

}  // namespace
}  // namespace raywright
