// Files that were cut off at a place where each line still reads.
#include <fmt/core.h>

#include "io/model_test.h"

namespace raywright {
namespace {

class CutOff : public ModelTest {
 protected:
  static constexpr std::array<std::array<int, 3>, 4> kFaces{{{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}};
  static constexpr std::array<std::array<float, 3>, 4> kPoints{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  static constexpr const char* kVertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";
  static constexpr const char* kThreeFaces = "f 1 3 2\nf 1 2 4\nf 2 3 4\n";

  /// The first few of a tetrahedron's.
  static std::string facets(size_t count) {
    std::string text = "solid part\n";
    for (const auto& face : std::span(kFaces).first(count)) {
      text += "facet normal 0 0 0\nouter loop\n";
      for (const int i : face)
        text += fmt::format("vertex {} {} {}\n", kPoints[i][0], kPoints[i][1], kPoints[i][2]);
      text += "endloop\nendfacet\n";
    }
    return text;
  }

  void expect_whole(const std::string& name, const std::string& bytes) {
    EXPECT_EQ(refusal(name, bytes), "no error");
    EXPECT_THAT(warnings_, IsEmpty()) << bytes;
  }
};

TEST_F(CutOff, ATextStlNeedsItsEndOrAClosedMesh) {
  EXPECT_THAT(refusal("a.stl", facets(3)), AllOf(HasSubstr("truncated"), HasSubstr("endsolid")));
  EXPECT_THAT(refusal("a.stl", facets(4) + "endsolid\n" + facets(4)), HasSubstr("its last solid"));
  expect_whole("a.stl", facets(4));
  expect_whole("a.stl", facets(3) + "endsolid");
}

TEST_F(CutOff, ABinaryStlThatEndsBetweenRecords) {
  std::string bytes = std::string(80, ' ') + std::string("\4\0\0\0", 4);
  for (const auto& face : std::span(kFaces).first(3)) {
    bytes.append(12, '\0');
    for (const int i : face) bytes.append(reinterpret_cast<const char*>(kPoints[i].data()), 12);
    bytes.append(2, '\0');
  }
  EXPECT_THAT(refusal("a.stl", bytes),
              HasSubstr("truncated: the header promises 4 triangles and 3 are present"));
}

TEST_F(CutOff, AnObjIsRefusedOnSureSignsOrOnTwo) {
  const std::string open = std::string(kVertices) + kThreeFaces;
  for (const std::string& text :
       {open + "vt 0 0\nf 3/1 1/1 4", open + "f 3//1 1//1 4//", open + "f 3 1 4\nvn", "# Faces: 4\n" + open,
        "# face count = 4\n" + open, "# 4 vertices, 4 faces\n" + open,
        open + "f 3 1 4\n" + kVertices + "v 1 2 3."})
    EXPECT_THAT(refusal("a.obj", text), HasSubstr("a.obj: the file is truncated")) << text;
}

TEST_F(CutOff, AnObjWithOneSignGetsAWarning) {
  const std::string open = std::string(kVertices) + kThreeFaces;
  for (const std::string& text :
       {open.substr(0, open.size() - 1), kVertices + open, open + "f 3 1 4\n" + kVertices}) {
    load("a.obj", text);
    EXPECT_THAT(warnings_, ElementsAre(HasSubstr("may be truncated"))) << text;
  }
}

TEST_F(CutOff, OrdinaryObjFilesPass) {
  const std::string open = std::string(kVertices) + kThreeFaces;
  for (const std::string& text :
       {open, open + "f 3 1 4", "# Faces: 9\n" + open + "f 3 1 4\n", "# Faces: 3\n" + open,
        "# decimated from 20000 faces\n" + open, "# Original faces: 90\n" + open, open + "# end",
        open + kVertices + "l 5 6 7 8\n", std::string("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1// 2// 3//")})
    expect_whole("a.obj", text);
}

}  // namespace
}  // namespace raywright
