// The public interface, through the shared library.
#include <gmock/gmock.h>

#include <cstring>
#include <future>
#include <numbers>

#include "image/image_file.h"
#include "raywright/raywright.h"
#include "support/program.h"

namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr rw::Size kSmall{32, 24};
constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

auto is_near(rw::Vector v) {
  return FieldsAre(DoubleNear(v.x, 1e-5), DoubleNear(v.y, 1e-5), DoubleNear(v.z, 1e-5));
}

auto refuses(const std::string& cause) {
  return ThrowsMessage<rw::Error>(HasSubstr(cause));
}

class Library : public testing::Test, public raywright::Workplace {
 protected:
  rw::Scene script(const std::string& text, const rw::LoadOptions& options = {}) const {
    return rw::Scene(write("scene.lua", text), options);
  }

  rw::Scene wedge() const { return rw::Scene(write("wedge.obj", raywright::kWedgeObj)); }

  /// The four numbers of a pixel.
  static std::array<float, 4> linear_at(const rw::Picture& picture, int x, int y) {
    std::array<float, 4> pixel{};
    std::copy_n(picture.linear().begin() + 4 * (y * picture.size().width + x), 4, pixel.begin());
    return pixel;
  }
};

TEST_F(Library, AModelKeepsItsOwnCoordinates) {
  const rw::Scene model = wedge();
  EXPECT_THAT(model.bounds(), FieldsAre(is_near({0, 0, 0}), is_near({3, 2, 1})));
  // Its slope is x/3 + y/2 + z = 1.
  const rw::RayCaster caster(model);
  EXPECT_THAT(caster.cast({{0.75, 0.5, 10}, {0, 0, -2}}),
              testing::Optional(FieldsAre(DoubleNear(4.75, 1e-5), is_near({0.75, 0.5, 0.5}),
                                          is_near({2.0 / 7, 3.0 / 7, 6.0 / 7}))));
  EXPECT_EQ(caster.cast({{0.75, 0.5, 10}, {0, 0, 1}}), std::nullopt);
}

TEST_F(Library, ABatchOfRaysMeetsASphereInOrder) {
  const rw::RayCaster caster(script("return rw.scene{ rw.sphere{ center = {100, 0, 0}, radius = 2 } }"));
  std::vector<rw::Ray> rays(5000);
  for (size_t i = 0; i < rays.size(); ++i)
    rays[i] = {{97.0003 + 0.0012 * static_cast<double>(i), 0, 5}, {0, 0, -1}};
  const auto hits = caster.cast_all(rays);
  ASSERT_EQ(hits.size(), rays.size());
  for (size_t i = 0; i < rays.size(); ++i) {
    const double x = rays[i].origin.x - 100;
    ASSERT_EQ(hits[i].has_value(), std::abs(x) < 2) << x;
    if (!hits[i]) continue;
    ASSERT_NEAR(std::hypot(x, 5 - hits[i]->t), 2, 1e-5);
    ASSERT_NEAR(hits[i]->normal.x, x / 2, 1e-5);
  }
  EXPECT_EQ(caster.cast(rays[3000]), hits[3000]);
  EXPECT_TRUE(caster.cast_all({}).empty());
  rays[4321].direction = {};
  EXPECT_THAT([&] { caster.cast_all(rays); }, refuses("ray 4321"));
  EXPECT_THAT([&] { caster.cast({{kNotANumber, 0, 0}, {0, 0, 1}}); }, refuses("not finite"));
}

TEST_F(Library, AnEmptySceneHasNoSizeAndNoHits) {
  const rw::Scene empty = script("return rw.scene{}");
  EXPECT_THAT(empty.bounds(), FieldsAre(rw::Vector{}, rw::Vector{}));
  EXPECT_EQ(rw::RayCaster(empty).cast({{}, {0, 0, 1}}), std::nullopt);
}

TEST_F(Library, ALitFloorHasLambertsRadiance) {
  const rw::Scene scene = script(R"(return rw.scene{
    rw.disk{ radius = 100, material = rw.diffuse{ color = {0.8, 0.4, 0.2} } },
    rw.sun{ direction = {0, -1, 0}, irradiance = 2, angle = 0 } })");
  const rw::Picture picture = rw::render(
      scene, {.size = kSmall, .samples = 4, .raw = true, .camera = rw::Camera{{0, 5, 0}, {}}, .exposure = 1});
  const auto radiance = [](double albedo) {
    return testing::FloatNear(static_cast<float>(2 * albedo * 2 / std::numbers::pi), 1e-4F);
  };
  EXPECT_EQ(picture.size(), kSmall);
  EXPECT_THAT(linear_at(picture, 5, 7), ElementsAre(radiance(0.8), radiance(0.4), radiance(0.2), 1));
}

TEST_F(Library, ACameraSeesWhatItsAnglesSay) {
  // STL has z up. This triangle fills the top of a picture taken along y.
  const rw::Scene wall(write("wall.stl",
                             "solid\nfacet normal 0 0 0\nouter loop\nvertex -50 4 0\nvertex 50 4 0\n"
                             "vertex 0 4 50\nendloop\nendfacet\nendsolid\n"));
  const rw::Picture depth = rw::render(wall, {.size = rw::Size{4, 4},
                                              .pass = rw::Pass::kDepth,
                                              .camera = rw::Camera{.from = {}, .to = {0, 1, 0}, .fov = 90},
                                              .ground = false});
  EXPECT_NEAR(linear_at(depth, 0, 0)[0], std::hypot(3, 4, 3), 1e-4);
  EXPECT_NEAR(linear_at(depth, 2, 1)[0], std::hypot(1, 4, 1), 1e-4);
  EXPECT_EQ(linear_at(depth, 2, 3)[0], 0);
}

TEST_F(Library, ACameraMayLookStraightDownWhereZIsUp) {
  // This triangle lies where y is positive, which is the top of a plan.
  const rw::Scene floor(write("floor.stl",
                              "solid\nfacet normal 0 0 0\nouter loop\nvertex -50 0 0\nvertex 50 0 0\n"
                              "vertex 0 50 0\nendloop\nendfacet\nendsolid\n"));
  const rw::Picture depth = rw::render(floor, {.size = rw::Size{4, 4},
                                               .pass = rw::Pass::kDepth,
                                               .camera = rw::Camera{.from = {0, 0, 4}, .to = {}, .fov = 90},
                                               .ground = false});
  EXPECT_NEAR(linear_at(depth, 0, 0)[0], std::hypot(3, 3, 4), 1e-4);
  EXPECT_EQ(linear_at(depth, 0, 3)[0], 0);
}

TEST_F(Library, ItsPicturesAreThePrograms) {
  const rw::Scene model = wedge();
  const std::vector<std::pair<std::string, rw::RenderOptions>> cases{
      {"", {}},
      {"--quality draft --view 100,40 --zoom 1.5 --up z --background transparent --seed 3 --threads 1",
       {.quality = rw::Quality::kDraft,
        .seed = 3,
        .camera = rw::View{100, 40},
        .zoom = 1.5,
        .up = rw::Axis::kZ,
        .background = rw::Background::kTransparent,
        .threads = 1}},
      {"--raw --spp 2 --bounces 1 --material gold --color '#f00' --background white",
       {.samples = 2,
        .bounces = 1,
        .raw = true,
        .material = "gold",
        .color = rw::Color{1, 0, 0},
        .background = rw::Color{1, 1, 1}}},
      {"--method zbuffer --no-ground", {.method = rw::Method::kZBuffer, .ground = false}}};
  for (auto [arguments, options] : cases) {
    options.size = kSmall;
    const rw::Picture ours = rw::render(model, options);
    const auto theirs = picture("render wedge.obj --size 32x24 " + arguments);
    ours.save(path() / "new/ours.png");
    EXPECT_TRUE(raywright::decode_image(raywright::read_file(path() / "new/ours.png"), "") == theirs)
        << arguments;
    const auto* levels = reinterpret_cast<const uint8_t*>(theirs.pixels.data());
    EXPECT_TRUE(ours.srgb() == std::vector(levels, levels + 4 * theirs.pixels.size())) << arguments;
  }
}

TEST_F(Library, AnAnimationGivesAnyMomentToAnyThread) {
  const rw::Scene scene = script(R"(return rw.animation{ seconds = 2, function(t)
    return rw.scene{ rw.environment{ color = 1 }, rw.sphere{ center = {3 * t, 0, 0} } } end })");
  EXPECT_EQ(scene.seconds(), 2);
  const auto work = [&](double time) {
    const rw::Scene moment = scene.at(2).at(time);
    const rw::Picture picture = rw::render(moment, {.size = kSmall, .samples = 2, .raw = true});
    return std::pair{rw::RayCaster(moment).cast({{10, 0, 0}, {-1, 0, 0}})->point.x, picture.linear()};
  };
  std::array others{std::async(std::launch::async, work, 0.5), std::async(std::launch::async, work, 1.5)};
  const auto own = work(0.5);
  EXPECT_NEAR(own.first, 2.5, 1e-5);
  EXPECT_TRUE(others[0].get() == own);
  EXPECT_NEAR(others[1].get().first, 5.5, 1e-5);
  EXPECT_THAT([&] { scene.at(2.5); }, refuses("from 0 to 2"));
}

TEST_F(Library, WarningsPrintsAndProgressGoToTheCaller) {
  std::vector<std::string> heard;
  const auto hear = [&](const std::string& text) { heard.push_back(text); };
  const rw::Scene dark =
      script("print('hello') return rw.scene{ rw.sphere{} }", {.warn = hear, .print = hear});
  double done = 0;
  rw::render(dark, {.size = kSmall, .samples = 1, .raw = true, .progress = [&](double now) { done = now; }});
  EXPECT_THAT(heard, ElementsAre("hello", HasSubstr("scene.lua: nothing gives light")));
  EXPECT_EQ(done, 1);

  struct GaveUp {};
  EXPECT_THROW(rw::render(dark, {.size = kSmall, .raw = true, .progress = [](double) { throw GaveUp{}; }}),
               GaveUp);
}

TEST_F(Library, FramesAreThoseThatTheProgramWrites) {
  const rw::Scene rolling = script(R"(return rw.animation{ seconds = 1, fps = 3, function(t)
    return rw.studio{ rw.sphere{ center = {3 * t, 1, 0} } } end })");
  for (const bool turns : {false, true}) {
    ASSERT_EQ(shell(std::string("\"$RW\" ") + (turns ? "turntable" : "render") +
                    " scene.lua --frames 3 --size 32x24 --spp 2 -o f_##.png")
                  .status,
              0);
    std::vector<int> heard;
    double done = 0;
    const auto take = [&](int frame, const rw::Picture& picture) {
      heard.push_back(frame);
      const std::string name = "f_0" + std::to_string(frame) + ".png";
      const auto written = raywright::decode_image(raywright::read_file(path() / name), name).pixels;
      EXPECT_EQ(std::memcmp(picture.srgb().data(), written.data(), 4 * written.size()), 0) << turns << frame;
    };
    rw::render_frames(rolling, take, {.turntable = turns, .frames = 3},
                      {.size = kSmall, .samples = 2, .progress = [&](double now) { done = now; }});
    EXPECT_THAT(heard, ElementsAre(0, 1, 2));
    EXPECT_NEAR(done, 1, 0.01);
  }
}

TEST_F(Library, WritesAVideo) {
  const rw::Scene model = wedge();
  rw::render_video(model, path() / "turn.mp4", {.turntable = true, .frames = 5, .fps = 10},
                   {.size = kSmall, .quality = rw::Quality::kDraft});
  EXPECT_EQ(
      shell("ffprobe -v error -show_entries stream=width,r_frame_rate,nb_frames -of csv=p=0 turn.mp4").out,
      "32,10/1,5\n");
  EXPECT_THAT([&] { rw::render_video(model, path() / "a.mp4"); }, refuses("nothing in it moves"));
  EXPECT_THAT([&] { rw::render_video(model, path() / "a.png", {.turntable = true}); },
              refuses("a video is .mp4"));
  EXPECT_THAT([&] { rw::render_video(model, path() / "a.gif", {.turntable = true, .frames = 0}); },
              refuses("'frames'"));
}

TEST_F(Library, ErrorsNameTheirCause) {
  EXPECT_THAT([&] { const rw::Scene absent(path() / "absent.stl"); }, refuses("absent.stl: cannot read"));
  EXPECT_THAT([&] { script("\nreturn rw.scene{ rw.sphere{ raduis = 1 } }"); }, refuses("scene.lua:2:"));
  const rw::Scene model = wedge();
  const std::vector<std::pair<rw::RenderOptions, std::string>> cases{
      {{.size = rw::Size{0, 5}}, "'size' must be a width and a height"},
      {{.method = static_cast<rw::Method>(40)}, "method"},
      {{.samples = 0}, "samples"},
      {{.camera = rw::Camera{}}, "from and to"},
      {{.camera = rw::Camera{{}, {0, 0, 1}, rw::Vector{0, 0, 2}}}, "line of sight"},
      {{.zoom = kNotANumber}, "zoom"},
      {{.material = "cheese"}, "wax, not 'cheese'"},
      {{.lighting = "disco"}, "disco"},
      {{.environment = path() / "absent.hdr"}, "absent.hdr"},
      {{.method = rw::Method::kPhoton, .device = rw::Device::kCuda}, "cuda"},
      {{.threads = -1}, "threads"}};
  for (const auto& bad : cases) EXPECT_THAT([&] { rw::render(model, bad.first); }, refuses(bad.second));

  const rw::Picture cut_out = rw::render(
      model, {.size = kSmall, .samples = 1, .raw = true, .background = rw::Background::kTransparent});
  EXPECT_THAT([&] { cut_out.save(path() / "a.jpg"); }, refuses("a.jpg: a JPEG cannot be transparent"));
  EXPECT_THAT([&] { cut_out.save(path() / "a.txt"); }, refuses("a.txt"));
}

TEST(LibraryManual, ShowsTheExampleAsItIs) {
  const std::filesystem::path source = RAYWRIGHT_SOURCE_DIR;
  EXPECT_THAT(raywright::read_file(source / "docs/library.md"),
              HasSubstr(raywright::read_file(source / "examples/library/main.cpp")));
}

TEST_F(Library, DressesCutsAndLabelsPartsAsTheProgramDoes) {
  const std::vector files{write("a.obj", raywright::kWedgeObj), write("b.obj", raywright::kWedgeObj)};
  const rw::Scene both(files, rw::Layout::kArranged);
  EXPECT_THAT(both.parts(), ElementsAre("a", "b"));
  const rw::Picture picture = rw::render(both, {.size = rw::Size{64, 32},
                                                .quality = rw::Quality::kDraft,
                                                .more_passes = {rw::Pass::kId},
                                                .parts = {"b=matte,red"},
                                                .finish = rw::Finish::kSatin,
                                                .layers = 0.5,
                                                .edges = true,
                                                .section = "y",
                                                .views = {{0, 0}, {0, 90}},
                                                .orthographic = true,
                                                .floor = "grey"});
  picture.save(path() / "own.pfm");
  picture.layer(rw::Pass::kId).save(path() / "own-id.pfm");
  const auto outcome =
      run("render a.obj b.obj --arrange --size 64x32 --quality draft --pass color,id --part b=matte,red "
          "--finish satin --layers 0.5 --edges --section y --views front,top --ortho --floor grey -o p.pfm");
  ASSERT_EQ(outcome.err, "");
  const auto pixels = [&](const char* name) { return raywright::read_radiance_image(path() / name); };
  EXPECT_EQ(pixels("own.pfm"), pixels("p.color.pfm"));
  EXPECT_EQ(pixels("own-id.pfm"), pixels("p.id.pfm"));
  EXPECT_EQ(picture.cameras().size(), 2);
  EXPECT_THAT([&] { picture.layer(rw::Pass::kDepth); }, refuses("not rendered"));
}

}  // namespace
