// What holds for every format, and STL and PLY.
#include <fmt/core.h>

#include <cmath>

#include "io/model_test.h"
#include "math/random.h"
#include "support/textures.h"

namespace raywright {
namespace {

using Load = ModelTest;
using Stl = ModelTest;
using Ply = ModelTest;

Polygons square() {
  return {{{0, 0, 0}, {1.5, 0, 0}, {1.5, -2.25, 0}}, {{0, 0, 0}, {1.5, -2.25, 0}, {0, -2.25, 0}}};
}

std::string text_stl(const Polygons& faces = square(), const std::string& name = "part") {
  std::string text = "solid " + name + "\n";
  for (const Polygon& face : faces) {
    text += "facet normal 0 0 1\n outer loop\n";
    for (const Vec3d p : face) text += fmt::format("  vertex {} {} {}\n", p.x, p.y, p.z);
    text += " endloop\nendfacet\n";
  }
  return text + "endsolid " + name + "\n";
}

std::string binary_stl(std::string comment = "", std::array<uint16_t, 2> attributes = {},
                       const Polygons& faces = square()) {
  comment.resize(80, ' ');
  std::string bytes = comment + bytes_of(static_cast<uint32_t>(faces.size()));
  for (size_t i = 0; i < faces.size(); ++i) {
    bytes.append(12, '\0');
    for (const Vec3d p : faces[i]) {
      for (int axis = 0; axis < 3; ++axis) bytes += bytes_of(static_cast<float>(p[axis]));
    }
    bytes += bytes_of(attributes[i % 2]);
  }
  return bytes;
}

std::string with_count(std::string stl, uint32_t count) {
  return stl.replace(80, 4, bytes_of(count));
}

std::string ply_header(std::string_view format, std::string_view vertex_extra = "",
                       std::string_view face_extra = "") {
  return fmt::format(
      "ply\nformat {} 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n{}"
      "element face 2\nproperty list uchar int vertex_indices\n{}end_header\n",
      format, vertex_extra, face_extra);
}

/// More properties for the rows of an element, and their values in each row.
struct Extra {
  std::string properties{};
  std::array<std::string, 4> rows{};
};

std::string text_ply(const Extra& vertex = {}, const Extra& face = {}) {
  return ply_header("ascii", vertex.properties, face.properties) +
         fmt::format("0 0 0 {}\n1.5 0 0 {}\n1.5 -2.25 0 {}\n0 -2.25 0 {}\n3 0 1 2 {}\n3 0 2 3 {}\n",
                     vertex.rows[0], vertex.rows[1], vertex.rows[2], vertex.rows[3], face.rows[0],
                     face.rows[1]);
}

std::string rgb_properties(std::string_view type) {
  return fmt::format("property {0} red\nproperty {0} green\nproperty {0} blue\n", type);
}

template <typename Real>
std::string ply_body(std::endian order, Real first_x = 0) {
  std::string bytes = bytes_of(first_x, order);
  for (const double value : {0., 0., 1.5, 0., 0., 1.5, -2.25, 0., 0., -2.25, 0.}) {
    bytes += bytes_of(static_cast<Real>(value), order);
  }
  for (const int second : {1, 2})
    bytes += '\3' + bytes_of(0, order) + bytes_of(second, order) + bytes_of(second + 1, order);
  return bytes;
}

std::string binary_ply() {
  return ply_header("binary_little_endian") + ply_body<float>(std::endian::little);
}

struct Sample {
  std::string name, bytes;
};

std::vector<Sample> text_samples() {
  return {{"a.stl", text_stl()},
          {"a.obj", "v 0 0 0\nv 1.5 0 0\nv 1.5 -2.25 0\nv 0 -2.25 0\nvt 0 1\nf 1/1 2/1 3/1\nf 1 3 4\n"},
          {"a.ply", text_ply()}};
}

std::string utf16(const std::string& ascii, std::endian order) {
  std::string bytes = bytes_of(u'\uFEFF', order);
  for (const char c : ascii) bytes += bytes_of(static_cast<char16_t>(c), order);
  return bytes;
}

TEST_F(Load, TextReadsTheSameHoweverItIsSaved) {
  for (const auto& [name, text] : text_samples()) {
    std::string upper = text;
    std::transform(upper.begin(), upper.end(), upper.begin(), [](char c) { return std::toupper(c); });
    for (const std::string& saved :
         {text, upper, "\xEF\xBB\xBF" + text, text + '\x1A', text.substr(0, text.size() - 1),
          replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), replaced(text, "\n", " \r\r\n\n\t"),
          replaced(text, " ", "\t "), replaced(text, " ", "\xC2\xA0"), replaced(text, ".", ","),
          replaced(text, "1.5", "+1.500E+000"), replaced(text, "1.5", ".15D1"), replaced(text, "1.5", "1.5,"),
          replaced(text, "-", "\xE2\x88\x92"), utf16(text, std::endian::little),
          utf16(text, std::endian::big)}) {
      SCOPED_TRACE(saved);
      EXPECT_EQ(polygons_of(load_mesh(name, saved)), square());
      EXPECT_THAT(warnings_, IsEmpty());
    }
  }
}

TEST_F(Load, ABadNumberIsNamedWithItsLine) {
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    EXPECT_THAT(refusal("a.stl", replaced(replaced(text_stl(), "1.5", "1,500.5"), "\n", line_end)),
                HasSubstr("a.stl:5: expected a number, found '1,500.5'"));
  }
}

TEST_F(Load, FacesOfUnusableVerticesAreDroppedWithAWarning) {
  for (const auto& [name, text] : text_samples()) {
    for (const std::string bad : {"nan", "-inf", "-1.#IND00", "1e300"}) {
      const Mesh mesh = load_mesh(name, replaced(text, "1.5 0 0", bad + " 0 0"));
      EXPECT_EQ(polygons_of(mesh), Polygons{square()[1]});
      EXPECT_EQ(mesh.positions.size(), 3);
      EXPECT_THAT(warnings_, ElementsAre(AllOf(HasSubstr(name), HasSubstr("1 of 2 faces"))));
    }
    EXPECT_THAT(refusal(name, replaced(text, "1.5", "nan")), HasSubstr("no faces"));
  }
}

TEST_F(Load, SaysWhatStandsInPlaceOfAModel) {
  for (const std::string name : {"a.stl", "a.obj", "a.ply"}) {
    EXPECT_THAT(refusal(name, ""), HasSubstr(name + ": the file is empty"));
    EXPECT_THAT(refusal(name, " \r\n"), HasSubstr("empty"));
    EXPECT_THAT(refusal(name, "version https://git-lfs.github.com/spec/v1\nsize 9\n"), HasSubstr("Git LFS"));
    EXPECT_THAT(refusal(name, "\n\n<!DOCTYPE html>\n<html>"), HasSubstr("HTML"));
    EXPECT_THAT(refusal(name, "PK\3\4rest"), HasSubstr("archive"));
  }
  EXPECT_THAT(refusal("a.iges", "ISO"), AllOf(HasSubstr("'.iges'"), HasSubstr(".stl")));
  EXPECT_THAT([&] { load_model(folder_.path()); }, testing::ThrowsMessage<Error>(HasSubstr("folder")));
}

TEST_F(Load, DamagedFilesGiveAnErrorOrASoundMesh) {
  std::vector<Sample> samples = text_samples();
  samples.push_back({"a.stl", binary_stl("COLOR=abcd", {1, 2})});
  samples.push_back({"a.ply", binary_ply()});
  Random random(1);
  for (const auto& [name, bytes] : samples) {
    for (int trial = 0; trial < 60; ++trial) {
      std::string damaged = bytes;
      damaged[random.bits() % bytes.size()] = "0159-/ \n#\\\xFF"[random.bits() % 12];
      if (trial % 3 == 0) damaged.resize(random.bits() % bytes.size());
      try {
        const Shape shape = load(name, damaged).root->shape;
        if (const auto* cloud = std::get_if<Shared<PointCloud>>(&shape)) {
          EXPECT_TRUE(is_finite((*cloud)->bounds.size()));
          continue;
        }
        for (const Polygon& face : polygons_of(*std::get<MeshPtr>(shape))) {
          EXPECT_GE(face.size(), 3);
          EXPECT_TRUE(std::all_of(face.begin(), face.end(), is_finite<double>));
        }
      } catch (const Error& error) {
        EXPECT_THAT(error.what(), HasSubstr(name));
      }
    }
  }
}

TEST_F(Stl, BinaryHasZUpAndNoMaterialWhateverItsComment) {
  for (const char* comment : {"", "solid part\nfacet normal\nvertex", "\xFF\xFE"}) {
    const Mesh mesh = load_mesh("a.STL", binary_stl(comment));
    EXPECT_EQ(polygons_of(mesh), square());
    EXPECT_THAT(mesh.materials, IsEmpty());
  }
  EXPECT_EQ(load("a.stl", binary_stl()).up, Axis::kZ);
}

TEST_F(Stl, JoinsExactlyTheEqualVertices) {
  Random random(2);
  const auto coordinate = [&] { return std::copysign(random.bits() % 4, random.between(-1, 1)); };  // with -0
  Polygons faces(3000, Polygon(3));
  for (Polygon& face : faces) {
    for (Vec3d& p : face) p = {coordinate(), coordinate(), coordinate()};
  }
  for (const std::string& bytes : {binary_stl("", {}, faces), text_stl(faces)}) {
    const Mesh mesh = load_mesh("a.stl", bytes);
    EXPECT_EQ(polygons_of(mesh), faces);
    EXPECT_EQ(mesh.positions.size(), 7 * 7 * 7);
  }
}

TEST_F(Stl, WeighsTheCountAgainstTheSize) {
  for (const uint32_t count : {0U, 1U, 6U}) {
    EXPECT_EQ(polygons_of(load_mesh("a.stl", with_count(binary_stl("solid"), count))), square());
    EXPECT_THAT(warnings_, ElementsAre(HasSubstr("2 are present")));
  }
  EXPECT_EQ(polygons_of(load_mesh("a.stl", binary_stl("solid") + "\r\n")), square());
  EXPECT_THAT(warnings_, IsEmpty());
  EXPECT_THAT(refusal("a.stl", binary_stl().substr(0, 150)), HasSubstr("truncated"));
  EXPECT_THAT(refusal("a.stl", with_count(binary_stl(), 4'000'000'000).substr(0, 84)),
              HasSubstr("truncated"));
  EXPECT_THAT(refusal("a.stl", binary_stl("", {}, {})), HasSubstr("no faces"));
}

TEST_F(Stl, ReadsBothConventionsForColours) {
  const std::string green_part("COLOR=\0\xFF\0\xFF", 10);
  const Mesh magics = load_mesh("a.stl", binary_stl(green_part, {0x001F, 0x8000}));
  EXPECT_EQ(material_of(magics, 0)->color, kRed);
  EXPECT_EQ(material_of(magics, 1)->color, kGreen);
  EXPECT_EQ(material_of(load_mesh("a.stl", binary_stl(green_part)), 1)->color, kGreen);

  const Mesh viscam = load_mesh("a.stl", binary_stl("", {0x801F, 0}));
  EXPECT_EQ(material_of(viscam, 0)->color, kBlue);
  EXPECT_EQ(material_of(viscam, 1), nullptr);
  EXPECT_EQ(material_of(load_mesh("a.stl", binary_stl("", {0xFC00, 0xFC00})), 1)->color, kRed);
}

TEST_F(Stl, JunkAttributesPaintNothing) {
  for (const uint16_t junk : std::array<uint16_t, 5>{0, 0x2020, 0x8000, 0xCDCD, 0xFFFF}) {
    EXPECT_THAT(load_mesh("a.stl", binary_stl("", {junk, junk})).materials, IsEmpty());
    EXPECT_THAT(load_mesh("a.stl", binary_stl("COLOR=", {junk, junk})).materials, IsEmpty());
  }
  EXPECT_THAT(load_mesh("a.stl", binary_stl("", {0x9234, 0x0071})).materials, IsEmpty());
}

TEST_F(Stl, TextMayBeLooselyWritten) {
  const std::string text = text_stl();
  for (const std::string& loose :
       {replaced(text, "\n", " "), replaced(text, "end", "end "), text.substr(text.find("facet")),
        replaced(text, "0 0 1", "nan -nan 1.#QNAN"), replaced(text, " 0 0 1", ""),
        text_stl(square(), "facet vertex 1"), text_stl(square(), std::string(90, '\0')),
        "A title\n" + text + "more"}) {
    EXPECT_EQ(polygons_of(load_mesh("a.stl", loose)), square()) << loose;
  }
}

TEST_F(Stl, TextThatEndsWithinAFacetIsTruncated) {
  const std::string text = text_stl();
  for (size_t size = text.rfind("facet normal") + 1; size < text.rfind("endfacet") + 8; ++size) {
    EXPECT_THAT(refusal("a.stl", text.substr(0, size)), HasSubstr("truncated")) << size;
  }
}

TEST_F(Stl, SolidsAreNamedPartsUnlessTheyArePiecesOfOneSurface) {
  const Polygons apart{{{0, 0, 5}, {1, 0, 5}, {0, 1, 5}}};
  const NodePtr root = load("a.stl", text_stl() + text_stl(apart, "the lid")).root;
  ASSERT_EQ(root->children.size(), 2);
  EXPECT_EQ(root->children[1]->name, "the lid");
  EXPECT_EQ(polygons_of(*std::get<MeshPtr>(root->children[1]->shape)), apart);
  EXPECT_EQ(polygons_of(load_mesh("a.stl", text_stl({square()[0]}) + text_stl({square()[1]}))), square());
}

TEST_F(Ply, ReadsBothByteOrders) {
  EXPECT_EQ(polygons_of(load_mesh("a.ply", binary_ply())), square());
  const std::string header = replaced(ply_header("binary_big_endian"), "float", "float64");
  EXPECT_EQ(polygons_of(load_mesh("a.ply", header + ply_body<double>(std::endian::big))), square());
}

TEST_F(Ply, BinaryDataMayStartWithALineFeed) {
  const auto x = std::bit_cast<float>(0x3F80000AU);
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    const std::string header = replaced(ply_header("binary_little_endian"), "\n", line_end);
    EXPECT_EQ(load_mesh("a.ply", header + ply_body(std::endian::little, x)).positions[0].x, x);
  }
}

TEST_F(Ply, SkipsWhatItDoesNotKnow) {
  std::string text =
      text_ply({"property list uchar float junk\nproperty int y2\n", {"0 7", "1 1 7", "2 1 2 7", "0 7"}});
  text =
      replaced(text, "end_header", "element none 999999999999\nelement edge 1\nproperty int x\nend_header") +
      "5\n";
  EXPECT_EQ(polygons_of(load_mesh("a.ply", text)), square());
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(Ply, StripsKeepOneWinding) {
  const Mesh mesh =
      load_mesh("a.ply",
                "ply\nformat ascii 1.0\nelement vertex 4\nproperty int x\nproperty int y\nproperty int z\n"
                "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
                "0 0 0\n1 0 0\n0 1 0\n1 1 0\n9 0 1 2 3 -1 1 1 2 3\n");
  EXPECT_THAT(mesh.corners, ElementsAre(0, 1, 2, 2, 1, 3, 2, 1, 3));
}

TEST_F(Ply, ColoursAreSrgbAtAnyScale) {
  for (const auto& [type, row] : {std::pair{"uchar", "255 51 0"},
                                  {"float", "1 0.2 0"},
                                  {"float", "255 51 0"},
                                  {"ushort", "65535 13107 0"}}) {
    const Mesh mesh = load_mesh("a.ply", text_ply({rgb_properties(type), {row, row, row, row}}));
    EXPECT_LT(length(value_at(mesh, mesh.colors, 4) - Color{1, 0.033105F, 0}), 1e-5F) << type;
    EXPECT_EQ(material_of(mesh, 0)->color, Color::all(1));
  }
}

TEST_F(Ply, FaceColoursShowWhereVertexColoursWereNeverFilledIn) {
  const Extra faces{rgb_properties("uchar"), {"255 0 0", "0 0 255"}};
  const auto all = [](const std::string& row) {
    return Extra{rgb_properties("uchar"), {row, row, row, row}};
  };
  for (const Extra& vertices : {Extra{}, all("0 0 0"), all("192 192 192")}) {
    const Mesh mesh = load_mesh("a.ply", text_ply(vertices, faces));
    EXPECT_EQ(value_at(mesh, mesh.colors, 2), kRed);
    EXPECT_EQ(value_at(mesh, mesh.colors, 3), kBlue);
  }
  const Mesh black = load_mesh("a.ply", text_ply(all("0 0 0")));
  EXPECT_TRUE(black.colors.empty());
  EXPECT_EQ(material_of(black, 0), nullptr);
}

TEST_F(Ply, ReadsTexturesWithEitherKindOfCoordinates) {
  write_texture("model/one.png", {1, 0, 0});
  write_texture("model/no two.png", {2, 0, 0});
  const auto textured = [](const std::string& text) {
    return replaced(text, "1.0\n", "1.0\ncomment TextureFile one.png\ncomment TextureFile no two.png\n");
  };
  const Mesh by_vertex = load_mesh(
      "a.ply", textured(text_ply({"property float s\nproperty float t\n", {"0 0", "1 0", "1 1", "0 1"}})));
  EXPECT_EQ(value_at(by_vertex, by_vertex.uvs, 5), (Vec2f{0, 1}));
  EXPECT_EQ(image_of(*material_of(by_vertex, 1), material_of(by_vertex, 1)->color).at(0, 0).r, 1);

  const Mesh by_corner = load_mesh(
      "a.ply", textured(text_ply({}, {"property list uchar float texcoord\nproperty int texnumber\n",
                                      {"0 0", "6 1 2 3 4 5 6 1"}})));
  EXPECT_EQ(value_at(by_corner, by_corner.uvs, 4), (Vec2f{3, 4}));
  EXPECT_EQ(image_of(*material_of(by_corner, 1), material_of(by_corner, 1)->color).at(0, 0).r, 2);
}

TEST_F(Ply, NamesEachFault) {
  const std::string text = text_ply();
  EXPECT_THAT(refusal("a.ply", replaced(text, "0 2 3", "0 2 4")), HasSubstr("a.ply:15: vertex index 4"));
  EXPECT_THAT(refusal("a.ply", replaced(text, "1.5 0 0", "1.5 0 0 9")), HasSubstr("a.ply:11: the numbers"));
  EXPECT_THAT(refusal("a.ply", replaced(text, "vertex 4", "vertex 4000000000")), HasSubstr("truncated"));
  EXPECT_THAT(refusal("a.ply", replaced(text, "float z", "real z")), HasSubstr("type 'real'"));
  EXPECT_THAT(refusal("a.ply", replaced(text, "float z", "float w")), HasSubstr("x, y and z"));
  load("a.ply", replaced(text, "face 2", "face 0"));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("more data than the header promises")));
  load("a.ply", replaced(text, "face 2", "face 1"));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("more data")));
  for (size_t size = 3; size < binary_ply().size(); size += 7) {
    EXPECT_THAT(refusal("a.ply", binary_ply().substr(0, size)), HasSubstr("truncated")) << size;
  }
}

}  // namespace
}  // namespace raywright
