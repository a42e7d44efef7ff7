// Models that are compressed with gzip, or lie in a ZIP archive.
#include "io/gltf_test.h"
#include "io/gzip.h"
#include "support/error_message.h"
#include "support/zip.h"

namespace raywright {
namespace {

using testing::StartsWith;

/// A triangle that reaches to x = `width`.
std::string stl_of_width(int width) {
  return fmt::format(
      "solid w{0}\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex {0} 0 0\nvertex 0 1 "
      "0\nendloop\nendfacet\nendsolid\n",
      width);
}

const std::string kObjWithLibrary =
    "mtllib m.mtl\nusemtl x\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

class Archives : public ModelTest {
 protected:
  Archives() {
    options_.on_read = [this](const std::filesystem::path& path) { heard_.push_back(path); };
    options_.on_sought = options_.on_read;
  }

  double width_of(const std::string& name, std::string_view bytes) {
    return corners_in(load(name, bytes)).at(1).x;
  }

  /// Of the texture of the model's material.
  Rgba8 texel_of(const std::string& name, std::string_view bytes) {
    const Material shown = *material_of(*meshes_in(load(name, bytes)).at(0), 0);
    const TexturePtr texture = shown.textures[shown.color].texture;
    return texture ? std::get<Image<Rgba8>>(texture->image->image()).at(0, 0) : Rgba8{};
  }

  std::string named(const std::string& name) const { return (home_ / name).string(); }

  static constexpr Rgba8 kTexel{10, 20, 30};
  const std::string png_ = encode_image(Image<Rgba8>({1, 1}, kTexel), ImageFormat::kPng);
  std::vector<std::filesystem::path> heard_;
};

TEST_F(Archives, GzipMayHaveSeveralMembersOrPaddingOrBeUnpackedAlready) {
  const std::string stl = stl_of_width(7);
  EXPECT_EQ(width_of("a.STL.GZ", gzipped(stl)), 7);
  EXPECT_EQ(width_of("a.stl.gz", gzipped(stl.substr(0, 50)) + gzipped(stl.substr(50)) + std::string(9, 0)),
            7);
  EXPECT_EQ(width_of("a.stl.gz", stl), 7);
  EXPECT_EQ(without_extension("b.c/a.1.stl.gz"), "b.c/a.1");
  EXPECT_THAT(refusal("a.tar.gz", gzipped(stl)), HasSubstr("unknown extension '.tar.gz'"));
}

TEST_F(Archives, AGzippedObjFindsItsLibraryBesideIt) {
  folder_.write("model/m.mtl", "newmtl x\nmap_Kd t.png\n");
  folder_.write("model/t.png", png_);
  EXPECT_EQ(texel_of("a.obj.gz", gzipped(kObjWithLibrary)), kTexel);
  EXPECT_EQ(texel_of("m.obj.gz", gzipped(replaced(kObjWithLibrary, "m.mtl", "renamed.mtl"))), kTexel);
}

TEST_F(Archives, BadGzipIsRefused) {
  std::string packed = gzipped(stl_of_width(1));
  for (size_t size = kGzipSignature.size(); size < packed.size(); ++size)
    ASSERT_THAT(refusal("a.stl.gz", packed.substr(0, size)), HasSubstr("a.stl.gz: the file is truncated"))
        << size;
  packed[packed.size() - 8] ^= 1;  // the checksum
  EXPECT_THAT(refusal("a.stl.gz", packed), HasSubstr("a.stl.gz: the gzip stream is damaged"));
}

TEST_F(Archives, ExpansionIsLimitedByTheOutermostSize) {
  const std::string mebibyte = gzipped(std::string(1 << 20, ' '));
  EXPECT_EQ(unpack_gzip(mebibyte, {1 << 20}, "a").size(), 1 << 20);
  EXPECT_THAT(error_message([&] { unpack_gzip(mebibyte + gzipped("x"), {1 << 20}, "a"); }),
              HasSubstr("limit of 1 MiB"));

  // These names make an archive that by its own size could unpack to over 400 MiB.
  PackageParts parts;
  for (char letter = 'a'; letter < 'a' + 20; ++letter) parts[std::string(60'000, letter)] = "";
  const std::string inner = zipped(parts, {.claimed_size = 15 << 20});
  EXPECT_THAT(refusal("a.zip", inner), HasSubstr("has no STL"));
  EXPECT_THAT(refusal("a.zip.gz", gzipped(inner)),
              HasSubstr("a.zip.gz: the archive unpacks to more than the limit of 256 MiB"));
}

TEST_F(Archives, AZippedObjFindsItsFilesAnywhereInTheArchive) {
  const PackageParts parts{{"kit/", ""},
                           {"kit\\source\\a.obj", kObjWithLibrary},
                           {"kit/source/M.MTL", "newmtl x\nmap_Kd C:\\work\\t.png\n"},
                           {"/kit/maps/t.png", png_},
                           {"__MACOSX/kit/source/._a.obj", std::string(999, 0)},
                           {"kit/source/._a.obj", std::string(999, 0)}};
  EXPECT_EQ(texel_of("a.zip", zipped(parts)), kTexel);
  EXPECT_THAT(warnings_, IsEmpty());
  EXPECT_THAT(heard_, ElementsAre(home_ / "a.zip"));
}

TEST_F(Archives, AZippedGltfFindsItsBuffer) {
  GltfFile file;
  file.set("/buffers/0/uri", R"("the%20data.bin")");
  EXPECT_EQ(
      corners_in(load("a.zip", zipped({{"a/s.gltf", file.text()}, {"a/the data.bin", file.binary}}))).at(1),
      (Vec3d{1, 0, 0}));
  EXPECT_THAT(refusal("a.zip", zipped({{"a/s.gltf", file.text()}})),
              AllOf(StartsWith(named("a.zip: a/s.gltf: ")), HasSubstr("is missing")));
}

TEST_F(Archives, OneArchiveInAnotherIsOpenedButNoMore) {
  const std::string inner = zipped({{"a.obj", kObjWithLibrary}, {"m.mtl", "newmtl x\nmap_Kd t.png\n"}});
  const std::string outer = zipped({{"source/a.zip", inner}, {"textures/t.png", png_}});
  EXPECT_EQ(texel_of("a.zip", outer), kTexel);
  EXPECT_THAT(refusal("a.zip", zipped({{"b.zip", outer}})),
              StartsWith(named("a.zip: b.zip: the archive has no")));
}

TEST_F(Archives, OfSeveralModelsTheRichestThenTheLargestShowsUnlessOneIsNamed) {
  PackageParts parts{{"a/lid.stl", stl_of_width(1)},
                     {"b/box.stl", stl_of_width(20)},
                     {"c/Lid.stl.gz", gzipped(stl_of_width(3))}};
  EXPECT_EQ(width_of("a.zip", zipped(parts)), 20);
  EXPECT_THAT(warnings_,
              ElementsAre(AllOf(HasSubstr("'b/box.stl' is shown; --object"), HasSubstr("'a/lid.stl'"))));
  parts["d.obj"] = "v 0 0 0\nv 4 0 0\nv 0 1 0\nf 1 2 3\n";
  EXPECT_EQ(width_of("a.zip", zipped(parts)), 4);
  const std::vector<std::pair<std::vector<std::string>, int>> choices{
      {{"BOX"}, 20}, {{"lid.stl"}, 1}, {{"w3", "c/Lid.stl.gz"}, 3}};
  for (const auto& [names, width] : choices) {
    options_.objects = names;
    EXPECT_EQ(width_of("a.zip", zipped(parts)), width);
    EXPECT_THAT(warnings_, IsEmpty());
  }
  options_.objects = {"box", "d"};
  EXPECT_THAT(refusal("a.zip", zipped(parts)), HasSubstr("only one"));
}

TEST_F(Archives, NothingLeadsOutOfAZip) {
  for (const std::string name : {"../b.txt", "a\\..\\..\\b.txt"})
    EXPECT_EQ(refusal("a.zip", zipped({{"a.stl", stl_of_width(1)}, {name, ""}})),
              named("a.zip: " + name + " leads out of the archive"));

  folder_.write("model/t.png", png_);
  const std::string zip =
      zipped({{"a.obj", kObjWithLibrary}, {"m.mtl", "newmtl x\nmap_Kd " + named("t.png")}});
  EXPECT_EQ(texel_of("a.zip", zip), Rgba8{});
  EXPECT_THAT(warnings_,
              ElementsAre(AllOf(StartsWith(named("a.zip: m.mtl:2: ")), HasSubstr("--allow-read"))));
  options_.readable_folders = {home_};
  EXPECT_EQ(texel_of("a.zip", zip), kTexel);
  EXPECT_EQ(heard_.back(), home_ / "t.png");
}

TEST_F(Archives, BadZipsAreRefused) {
  const std::string good = zipped({{"a.stl", stl_of_width(1)}});
  EXPECT_THAT(refusal("a.zip", good.substr(0, good.size() - 9)), HasSubstr("a.zip: the file is truncated"));
  EXPECT_THAT(refusal("a.zip", "<html>"), HasSubstr("web page"));
  EXPECT_THAT(refusal("a.zip", stl_of_width(1)), HasSubstr("a.zip: this is not a ZIP archive"));
  EXPECT_THAT(refusal("a.zip", zipped({{"a.fbx", "x"}, {"a.lua", "x"}})),
              HasSubstr("STEP model, only 'a.fbx', 'a.lua'"));
  EXPECT_THAT(refusal("a.zip", zipped({{"a.stl", ""}})), HasSubstr("a.zip: a.stl: the file is empty"));
  EXPECT_THAT(refusal("a.zip", zipped({{"a.stl", stl_of_width(1)}}, {.claimed_size = 9})),
              HasSubstr("a.zip: a.stl is damaged"));
}

TEST_F(Archives, ANameThatSaysNothingIsToldByTheContents) {
  options_.guesses_format = true;
  EXPECT_EQ(width_of("a", gzipped("# A model\nv 0 0 0\nv 4 0 0\nv 0 1 0\nf 1 2 3\n")), 4);
  EXPECT_EQ(width_of("a", zipped({{"a.stl", stl_of_width(5)}})), 5);
  const std::string model = R"(<model><resources><object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/>
    <vertex x="6" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices><triangles><triangle v1="0" v2="1" v3="2"/>
    </triangles></mesh></object></resources><build><item objectid="1"/></build></model>)";
  EXPECT_EQ(width_of("a", zipped({{"3D/3dmodel.model", model}})), 6);
}

}  // namespace
}  // namespace raywright
