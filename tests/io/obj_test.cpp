// OBJ, its materials, and the files that those may name.
#include "io/file_access.h"
#include "io/model_test.h"
#include "scene/model_limits.h"
#include "support/textures.h"

namespace raywright {
namespace {

using Obj = ModelTest;

std::string after_vertices(const std::string& statements) {
  return "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + statements;
}

TEST_F(Obj, ReadsEveryWayOfWritingAFace) {
  for (const std::string& text :
       {after_vertices("f 1 2 3"), after_vertices("f -3 -2 -1\nv 9 9 9\n"),
        after_vertices("f 1//7 2//7 3//7\n"), after_vertices("f 1/1/1 2/0/1 3/ # no vt\n"),
        after_vertices("f 1 \\\n2\\\r\n 3\nvn 0 \\\n0 1\n"),
        after_vertices("# C:\\parts\\\nf 1.0 2.000e+00 3.\n"), "f 1 2 3\n" + after_vertices(""),
        after_vertices("g a\ns off\nusemtl none\nl 1 2\nf 1 2 3#note\n"),
        replaced(after_vertices("f 1 2 3"), "0\n", "0 1\n")}) {
    SCOPED_TRACE(text);
    const Mesh mesh = load_mesh("a.obj", text);
    EXPECT_EQ(polygons_of(mesh), (Polygons{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}));
    EXPECT_EQ(mesh.positions.size(), 3);
    EXPECT_EQ(material_of(mesh, 0), nullptr);
    EXPECT_THAT(warnings_, IsEmpty());
  }
}

TEST_F(Obj, KeepsPolygonsAndDoublePrecision) {
  const Mesh mesh = load_mesh("a.obj", after_vertices("v 5412345.678 0 0\nf 1 2 3\nf 1 2 3 4\nf 2 3 4\n"));
  EXPECT_THAT(mesh.face_starts, ElementsAre(0, 3, 7, 10));
  EXPECT_EQ(mesh.positions[3].x, 5412345.678);
}

TEST_F(Obj, NamesEachFault) {
  EXPECT_THAT(refusal("a.obj", after_vertices("f 1 2 4\nf 1 2 3\n")), HasSubstr("a.obj:4: vertex index 4"));
  EXPECT_THAT(refusal("a.obj", after_vertices("f 1 2 4294967297\n")), HasSubstr("index 4294967297"));
  EXPECT_THAT(refusal("a.obj", after_vertices("f -4 1 2\n")), HasSubstr("index -4"));
  EXPECT_THAT(refusal("a.obj", after_vertices("f 0 1 2\n")), HasSubstr("count from 1"));
  EXPECT_THAT(refusal("a.obj", after_vertices("f 1 2.5 3\n")), HasSubstr("found '2.5'"));
  EXPECT_THAT(refusal("a.obj", after_vertices("f 1 2 3\nf 1 2")), HasSubstr("truncated"));
  EXPECT_THAT(refusal("a.obj", "v 1 2\nv 1 2 3\n"), HasSubstr("a.obj:1: expected a number"));
  EXPECT_THAT(refusal("a.obj", after_vertices("")), HasSubstr("no faces"));
  std::string vast = "f";
  for (size_t i = 0; i <= kMaxFaceCorners; ++i) vast += " 1";
  EXPECT_THAT(refusal("a.obj", after_vertices(vast)), HasSubstr("limit"));
}

TEST_F(Obj, WarnsOnceOfEachThingLeftOut) {
  const Mesh mesh =
      load_mesh("a.obj", after_vertices("vt 1 1\nf 1/1 2/1\nf 1 2\nsurf 0\nsurf 1\nf 1 2/1 3/2\n"));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("a.obj:5: this and"), HasSubstr("a.obj:7: 'surf'"),
                                     HasSubstr("a.obj:9: texture coordinate index 2")));
  EXPECT_EQ(value_at(mesh, mesh.uvs, 0), Vec2f{});
  EXPECT_EQ(value_at(mesh, mesh.uvs, 1), (Vec2f{1, 1}));
  EXPECT_EQ(value_at(mesh, mesh.uvs, 2), Vec2f{});
}

TEST_F(Obj, ReadsVertexColours) {
  for (const char* text :
       {"v 0 0 0 1 0 0\nv 1 0 0 0 0 1\nv 0 1 0\n", "v 0 0 0 255 0 0 255\nv 1 0 0 0 0 255 255\nv 0 1 0\n",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\n#MRGB ffff0000ff0000ff\n"}) {
    const Mesh mesh = load_mesh("a.obj", std::string(text) + "f 1 2 3\n");
    EXPECT_THAT(mesh.colors.values, ElementsAre(kRed, kBlue, Material{}.color.value));
    EXPECT_EQ(material_of(mesh, 0)->color, Color::all(1));
  }
}

TEST_F(Obj, ObjectsBecomePartsWithTheirOwnAttributes) {
  folder_.write("model/a.mtl", "newmtl red\nKd 1 0 0\n");
  const std::string first = "mtllib a.mtl\no base\n" + after_vertices("f 1 2 3\n");
  const std::string second = "o top cap\nv 0 0 5 0 0 1\nv 1 0 5\nv 0 1 5\nvt 3 4\nusemtl red\nf 6 5/1 4\n";
  const NodePtr root = load("a.obj", first + second).root;
  ASSERT_EQ(root->children.size(), 2);
  EXPECT_EQ(root->children[1]->name, "top cap");
  const Mesh& top = *std::get<MeshPtr>(root->children[1]->shape);
  EXPECT_EQ(polygons_of(top), (Polygons{{{0, 1, 5}, {1, 0, 5}, {0, 0, 5}}}));
  EXPECT_EQ(value_at(top, top.uvs, 1), (Vec2f{3, 4}));
  EXPECT_EQ(value_at(top, top.colors, 2), kBlue);
  EXPECT_EQ(material_of(top, 0)->name, "red");

  // CAD programs write each face of a solid as an object, with its own copies of the vertices.
  EXPECT_EQ(load_mesh("a.obj", first + replaced(second, "1 0 5", "1 0 0")).face_count(), 2);
}

class Mtl : public ModelTest {
 protected:
  Mesh load_using(const std::string& libraries) {
    return load_mesh("a.obj", "mtllib " + libraries + "\n" +
                                  after_vertices("vt 1 1\nf 1/1 2/1 3/1\nusemtl my paint\nf 1/1 2/1 3/1\n"));
  }

  Mesh load_with(const std::string& statements) {
    folder_.write("model/lib.mtl", "newmtl unused\nmap_Kd absent.png\nnewmtl my paint\n" + statements);
    return load_using("lib.mtl");
  }

  Material material(const std::string& statements) { return *material_of(load_with(statements), 1); }
};

TEST_F(Mtl, MapsOntoThePbrModel) {
  const Material all = material("Kd 0,5 0,25 1\r\n\tKe 3\r\nNs 10\r\nPr 0.3\r\nPm 1\r\nNi 1.45\r\nTr 1\r\n");
  EXPECT_EQ(all.color, (Color{0.5F, 0.25F, 1}));
  EXPECT_EQ(all.emission, Color::all(3));
  EXPECT_EQ(pbr_of(all).base.roughness, 0.3F);
  EXPECT_EQ(pbr_of(all).base.metallic, 1);
  EXPECT_EQ(all.ior, 1.45F);
  EXPECT_THAT(warnings_, IsEmpty());

  EXPECT_EQ(pbr_of(material("Ks 0.5\nNs 562.5")).base.roughness, 0.25F);
  EXPECT_EQ(pbr_of(material("Ks 0 0 0\nNs 900")).base.roughness, 1);
  EXPECT_EQ(material("Ni 1").ior, Material{}.ior);
  EXPECT_EQ(material("Kd 255 0 0").color, kRed);
  EXPECT_EQ(material("Ke 1 1 1\nmap_Ke lamps.png").emission, Color{});
  const Material mirror = material("Kd 0 0 0\nKs 1 0 0\nillum 3");
  EXPECT_EQ(mirror.color, kRed);
  EXPECT_EQ(pbr_of(mirror).base.metallic, 1);
}

TEST_F(Mtl, ATextureReplacesTheColourAndItsNameMayFollowAnyOptions) {
  write_texture("model/-my map.png", {7, 0, 0});
  const Mesh mesh = load_with("Kd 0 0 0\nmap_Kd -clamp on -s 2 3 1 -o -0.5 -mm 0 1 -my map.png \n");
  EXPECT_EQ(material_of(mesh, 0), nullptr);
  EXPECT_EQ(material_of(mesh, 1)->color.value, Color::all(1));
  EXPECT_EQ(image_of(*material_of(mesh, 1), material_of(mesh, 1)->color).at(0, 0).r, 7);
  const TexturePtr texture = material_of(mesh, 1)->textures[material_of(mesh, 1)->color].texture;
  EXPECT_EQ(std::get<ImageTexture>(texture->node).layout.place_of<float>({.uv = {0.5F, 0.25F}}),
            (Vec2f{0.5F, 0.75F}));
}

TEST_F(Mtl, FaultsAreWarnings) {
  EXPECT_EQ(material_of(load_using("absent.mtl"), 1), nullptr);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("a.obj:1: 'absent.mtl' is missing")));
  EXPECT_EQ(material("Kd 0 0 0\nmap_Kd lost.png").color, Material{}.color);
  EXPECT_THAT(warnings_, ElementsAre(AllOf(HasSubstr("lib.mtl:5"), HasSubstr("'lost.png' is missing"))));
  EXPECT_EQ(material("Ks spectral a.rfl\nKd 1 0 0\nmap_Kd lib.mtl").color, kRed);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("lib.mtl:4"), HasSubstr("texture is left out")));
  folder_.write("model/other.mtl", "newmtl other\n");
  load_using("other.mtl");
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("'my paint' is missing")));
}

TEST_F(Mtl, FindsLibrariesHoweverTheyAreListed) {
  folder_.write("model/first.mtl", "");
  folder_.write("model/my lib.mtl", "newmtl my paint\nKd 1 0 0\n");
  for (const char* names : {"my lib.mtl", "\"my lib.mtl\"", "first.mtl .\\My Lib.MTL # two"}) {
    EXPECT_EQ(material_of(load_using(names), 1)->color, kRed);
    EXPECT_THAT(warnings_, IsEmpty());
  }
  folder_.write("model/a.mtl", "newmtl my paint\nKd 0 0 1\n");
  EXPECT_EQ(material_of(load_using("old name.mtl"), 1)->color, kBlue);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("reading 'a.mtl' instead")));
}

TEST_F(Mtl, ReportsEachFileRead) {
  std::vector<std::string> names;
  options_.on_read = [&](const std::filesystem::path& path) { names.push_back(path.filename()); };
  write_texture("model/a.png", {});
  load_with("map_Kd a.png");
  EXPECT_THAT(names, ElementsAre("a.obj", "lib.mtl", "a.png"));
}

class FileAccessTest : public ModelTest {
 protected:
  FileAccessTest() {
    for (const char* name : {"model/a.png", "model/maps/a.png", "model/Textures/b.png", "textures/c.png",
                             "private/d.png", "model2/e.png"}) {
      folder_.write(name, name);
    }
  }

  FileAccess access() const { return {home_ / "a.obj", options_}; }

  /// The file's own name, or the error.
  std::string found(const std::string& name) const {
    try {
      return access().read(access().find(name, home_));
    } catch (const Error& error) {
      return error.what();
    }
  }
};

TEST_F(FileAccessTest, FindsWhatAnotherSystemMeant) {
  EXPECT_EQ(found("a.png"), "model/a.png");
  EXPECT_EQ(found(".\\MAPS\\\\A.PNG"), "model/maps/a.png");
  EXPECT_EQ(found("C:\\Users\\me\\maps\\a.png"), "model/maps/a.png");
  EXPECT_EQ(found("/gone/a.png"), "model/a.png");
  EXPECT_EQ(found(home_ / "maps/a.png"), "model/maps/a.png");
  EXPECT_EQ(found("b.png"), "model/Textures/b.png");
  EXPECT_EQ(found("../textures/c.png"), "textures/c.png");
  EXPECT_EQ(found("c.png"), "textures/c.png");
  EXPECT_EQ(found("maps"), "'maps' is missing");
}

TEST_F(FileAccessTest, ListsAFolderOnce) {
  const FileAccess once = access();
  EXPECT_EQ(once.find("MAPS\\A.PNG", home_), home_ / "maps/a.png");
  folder_.write("model/maps/late.png", "");
  EXPECT_THROW(once.find("MAPS\\LATE.PNG", home_), Error);
  EXPECT_EQ(once.find("MAPS\\late.png", home_), home_ / "maps/late.png");
}

TEST_F(FileAccessTest, ReachesOtherFoldersOnlyIfAllowed) {
  create_directory_symlink(folder_.path() / "private", home_ / "link");
  create_symlink(folder_.path() / "private/d.png", home_ / "alias.png");
  const std::vector<std::string> names{"../private/d.png", folder_.path() / "private/d.png", "link/d.png",
                                       "alias.png"};
  for (const std::string& name : names) EXPECT_THAT(found(name), HasSubstr("--allow-read"));
  EXPECT_THAT(found("../model2/e.png"), HasSubstr("--allow-read"));
  EXPECT_THROW(access().read(home_ / "../private/d.png"), Error);

  options_.readable_folders = {folder_.path() / "private/"};
  for (const std::string& name : names) EXPECT_EQ(found(name), "private/d.png");
}

TEST_F(FileAccessTest, ALinkNamedTexturesPermitsNothing) {
  remove_all(folder_.path() / "textures");
  create_directory_symlink(folder_.path() / "private", folder_.path() / "textures");
  EXPECT_THAT(found("../textures/d.png"), HasSubstr("--allow-read"));
}

}  // namespace
}  // namespace raywright
