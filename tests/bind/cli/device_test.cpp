#include <gmock/gmock.h>

#include "support/program.h"

namespace raywright {
namespace {

TEST(Device, CudaNeverFallsBackInSilence) {
  const Workplace place;
  place.write("wedge.obj", kWedgeObj);
  for (const auto& [options, cause] : {std::pair{"", "--device cuda"},
                                       {"--method photon", "only the methods path, whitted and raycast"},
                                       {"--pass depth", "--device cuda"}}) {
    const Outcome outcome =
        place.shell(std::string("CUDA_VISIBLE_DEVICES=-1 \"$RW\" render wedge.obj --device cuda ") + options);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
    EXPECT_FALSE(exists(place.path() / "wedge.png"));
  }
  const std::string small = "render wedge.obj --size 24x16 --quality draft";
  EXPECT_EQ(place.picture(small + " --device cpu"), place.picture(small));
}

}  // namespace
}  // namespace raywright
