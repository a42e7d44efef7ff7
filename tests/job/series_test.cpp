#include <gtest/gtest.h>

#include "base/temp_folder.h"
#include "compile/compile_cache.h"
#include "job/input.h"
#include "job/session.h"
#include "support/meshes.h"
#include "support/rendering.h"
#include "support/shapes.h"

namespace raywright {
namespace {

constexpr std::string_view kBusyScene = R"(
local cage = rw.mesh{ vertices = { {0,0,0}, {1,0,0}, {0,1,0}, {0,0,1} }, faces = { {1,3,2}, {1,2,4}, {2,3,4}, {3,1,4} } }
return rw.animation{ seconds = 5, fps = 1, function(t) return rw.scene{
  camera = rw.camera{ from = {0, 1, t == 2 and 0.2 or 6 + t}, to = {0, 1, -1} },
  rw.environment{ color = 0.3 },
  rw.point_light{ position = {3, 5, math.min(t, 3)}, intensity = 40 },
  rw.sphere{ center = {0, 1, 0}, radius = 0.5, material = rw.glass{ absorption = 1 } },
  rw.subdivision{ cage, levels = 3, translate = {math.min(t, 1), 0, 0} },
  rw.subdivision{ cage, translate = {-1, 0, 0} },
  rw.quad{ corner = {-3, 0, 3}, u = {6, 0, 0}, v = {0, 0, -6} } } end })";

TEST(Series, AFrameIsTheSameWhateverCameBeforeIt) {
  const TempFolder folder;
  for (const MethodKind method : {MethodKind::kPath, MethodKind::kRadiosity, MethodKind::kZBuffer}) {
    const Request request{.input = folder.write("busy.lua", kBusyScene),
                          .size = Size{20, 16},
                          .method = method,
                          .quality = Quality::kDraft,
                          .samples = 2,
                          .bounces = 3,
                          .raw = true,
                          .patches = 50};
    const InputFile input(request);
    const auto renderer = [&] {
      return std::make_unique<Session>(request, input.scenes[0], Session::Kind::kFrames);
    };
    const auto in_order = renderer();
    std::string before;
    for (int frame = 0; frame < 5; ++frame) {
      const std::string bytes = bytes_of_frame(*in_order, frame);
      EXPECT_NE(bytes, std::exchange(before, bytes));
      if (frame > 0) {
        EXPECT_EQ(bytes, bytes_of_frame(*renderer(), frame))
            << static_cast<int>(method) << ", frame " << frame;
      }
    }
  }
}

TEST(Series, AMovingMeshKeepsItsTreeAndMemoryStaysFlat) {
  const auto still = std::make_shared<const Mesh>(shapes::sphere(40));
  const auto frame = [&](double x, MeshPtr other) {
    return Scene{
        .root = group_of({place(still, {}, Transform::translation({x, 0, 0})), place(std::move(other))})};
  };
  CompiledWorld world = compile_moving(frame(0, cube_mesh()), {});
  const size_t first_bytes = world.bvhs.size();
  world = compile_moving(frame(1, cube_mesh()), {}, std::move(world));
  EXPECT_LT(world.bvhs.size(), first_bytes + first_bytes / 50);

  size_t most_bytes = 0;
  for (int i = 0; i < 40; ++i) {
    world = compile_moving(frame(i, std::make_shared<const Mesh>(*still)), {}, std::move(world));
    most_bytes = std::max(most_bytes, world.bvhs.size());
    EXPECT_EQ(world.compile_cache->shapes.bvhs.size(), 2);
  }
  EXPECT_LT(most_bytes, 6 * first_bytes + (4 << 20));
  EXPECT_GT(40 * first_bytes, 6 * first_bytes + (4 << 20))
      << "the test must leave more behind than is allowed";
}

}  // namespace
}  // namespace raywright
