// STL files of several pieces, which are read side by side.
#include <fmt/core.h>

#include "base/parallel.h"
#include "io/model_test.h"
#include "io/readers.h"

namespace raywright {
namespace {

using LargeStl = ModelTest;

constexpr size_t kRimPoints = 5003;
constexpr size_t kLinesInFacet = 7;

/// Every piece of the file uses points that the others use too.
Polygons scattered_triangles(size_t count) {
  const auto point = [](size_t i) {
    const auto x = static_cast<double>(i % kRimPoints);
    return Vec3d{x, std::fmod(x, 7), -0.5};
  };
  Polygons faces;
  for (size_t i = 0; i < count; ++i) faces.push_back({point(i), point(i + 1), point(i + 2 + i / kRimPoints)});
  return faces;
}

/// Indented so far that few facets fill a piece.
std::string facets_as_text(const Polygons& faces, std::string_view line_end = "\n") {
  std::string text;
  for (const Polygon& face : faces) {
    text += fmt::format("facet normal 0 0 1{0}outer loop{0}", line_end);
    for (const Vec3d p : face) text += fmt::format("{:>80} {} {} {}{}", "vertex", p.x, p.y, p.z, line_end);
    text += fmt::format("endloop{0}endfacet{0}", line_end);
  }
  return text;
}

TEST_F(LargeStl, BinaryPiecesAreWeldedToOneAnother) {
  const Polygons faces = scattered_triangles(45'000);
  std::string bytes = std::string(80, ' ') + bytes_of(static_cast<uint32_t>(faces.size()));
  for (size_t i = 0; i < faces.size(); ++i) {
    bytes.append(12, '\0');
    for (const Vec3d p : faces[i]) bytes += bytes_of(to_float(p));
    bytes += bytes_of<uint16_t>(i + 1 == faces.size() ? 0xFC00 : 0);
  }
  ASSERT_GT(bytes.size(), 2 * ModelFile::kPieceSize);
  const Mesh mesh = load_mesh("a.stl", bytes);
  EXPECT_TRUE(polygons_of(mesh) == faces);
  EXPECT_EQ(mesh.positions.size(), kRimPoints);
  EXPECT_EQ(material_of(mesh, faces.size() - 2), nullptr);
  EXPECT_EQ(material_of(mesh, faces.size() - 1)->color, kRed);
  EXPECT_THAT(refusal("a.stl", bytes.substr(0, bytes.size() - 7)), HasSubstr("truncated"));
}

TEST_F(LargeStl, TextIsCutBetweenFacetsHoweverItsLinesEnd) {
  Polygons faces = scattered_triangles(8000);
  faces[4000].push_back(faces[0][0]);
  for (const std::string_view line_end : {"\r\n", "\r", " "}) {
    const std::string text = "solid " + facets_as_text(faces, line_end) + "endsolid";
    ASSERT_GT(text.size(), 2 * ModelFile::kPieceSize);
    const Mesh mesh = load_mesh("a.stl", text);
    EXPECT_TRUE(polygons_of(mesh) == faces);
    EXPECT_EQ(mesh.positions.size(), kRimPoints);
  }
}

TEST_F(LargeStl, ASolidMayStartInALaterPiece) {
  const Polygons apart{{{0, 0, 9}, {1, 0, 9}, {0, 1, 9}}};
  const Scene scene = load("a.stl", "solid large\n" + facets_as_text(scattered_triangles(4000)) +
                                        "endsolid\nsolid small\n" + facets_as_text(apart) + "endsolid\n");
  ASSERT_EQ(scene.root->children.size(), 2);
  EXPECT_EQ(scene.root->children[1]->name, "small");
  EXPECT_EQ(polygons_of(*std::get<MeshPtr>(scene.root->children[1]->shape)), apart);
}

TEST_F(LargeStl, Utf16IsReadToItsEnd) {
  const Polygons faces = scattered_triangles(2000);
  std::string bytes = "\xFF\xFE";
  for (const char c : "solid\n" + facets_as_text(faces) + "endsolid") bytes += {c, '\0'};
  ASSERT_GT(bytes.size(), ModelFile::kPieceSize);
  EXPECT_TRUE(polygons_of(load_mesh("a.stl", bytes)) == faces);
}

TEST_F(LargeStl, TheFirstFaultIsNamedWithItsLine) {
  // The first piece is sound, the second goes wrong near its end, and the third near its start.
  const std::string before = "solid\r\n" + facets_as_text(scattered_triangles(6000), "\r\n");
  const std::string after = facets_as_text(scattered_triangles(500), "\r\n");
  const std::string text = before + "oops\r\n" + after + "later\r\n" + after;
  ASSERT_LT(before.size(), 2 * ModelFile::kPieceSize);
  ASSERT_GT(before.size() + after.size(), 2 * ModelFile::kPieceSize);
  with_threads(4, [&] {
    EXPECT_THAT(refusal("a.stl", text),
                AllOf(HasSubstr(fmt::format("a.stl:{}: ", 2 + 6000 * kLinesInFacet)), HasSubstr("'oops'")));
  });
}

TEST_F(LargeStl, AFileThatShrinksMeanwhileIsAnError) {
  options_.on_read = [](const std::filesystem::path& path) { resize_file(path, ModelFile::kPieceSize + 9); };
  EXPECT_THAT(refusal("a.stl", facets_as_text(scattered_triangles(4000))), HasSubstr("became shorter"));
}

}  // namespace
}  // namespace raywright
