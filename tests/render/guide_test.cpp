// Path guiding, against closed forms.
#include <gtest/gtest.h>

#include "base/parallel.h"
#include "render/guide/training.h"
#include "support/paths.h"
#include "support/rendering.h"
#include "support/staging.h"
#include "support/statistics.h"

namespace raywright {
namespace {

constexpr std::string_view kLookingDown = "camera = rw.camera{ from = {0, 1, 0}, to = {0, 0, 0}, fov = 1 },";

class Guided {
 public:
  Guided(const std::string& items, int bounces)
      : settings_{.size = {48, 48}, .samples = 1, .bounces = bounces, .raw = true},
        set_(lua_scene(std::string(kLookingDown) + items), settings_) {}

  LearntGuide learn() const {
    RenderSettings longer = settings_;
    longer.samples = 1024;
    return learn_guide(set_.context(), longer);
  }

  Estimate brightness(const Guide& guide) const {
    Estimate estimate;
    RenderSettings seeded = settings_;
    for (seeded.seed = 0; seeded.seed < 24; ++seeded.seed) {
      for (const FilmPixel& pixel : film_with(set_.context(), seeded, best_kernels(), guide).pixels)
        estimate.add(pixel.subject.x);
    }
    return estimate;
  }

 private:
  RenderSettings settings_;
  PreparedScene set_;
};

TEST(Guiding, ATreeDrawsEachLeafAsOftenAsItSays) {
  const LearntGuide guide =
      Guided(
          R"(rw.environment{}, rw.disk{ radius = 1 }, rw.cylinder{ from = {0, 0, 0}, to = {0, 3, 0}, radius = 1, caps = false })",
          3)
          .learn();
  const QuadTrees trees = guide.directions.view();
  ASSERT_GT(trees.levels, 0);
  constexpr int kSide = 1024;
  std::vector<double> shares(trees.leaves_each());
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      float x = (static_cast<float>(column) + 0.5F) / kSide, y = (static_cast<float>(row) + 0.5F) / kSide;
      shares[trees.draw(1, x, y)] += 1.0 / square(kSide);
    }
  }
  for (int leaf = 0; leaf < trees.leaves_each(); ++leaf)
    EXPECT_NEAR(shares[leaf] / trees.chance_of(1, leaf), 1, 0.1);
}

TEST(Guiding, AShaftsFloorKeepsItsBrightnessWithLessNoise) {
  const Guided shaft(R"(rw.environment{}, rw.disk{ radius = 1, material = rw.diffuse{ color = 0.5 } },
    rw.cylinder{ from = {0, 0, 0}, to = {0, 5, 0}, radius = 1, caps = false, material = rw.diffuse{ color = 0 } })",
                     1);
  const LearntGuide guide = shaft.learn();
  with_threads(1, [&] { EXPECT_EQ(shaft.learn().directions.leaf_chances, guide.directions.leaf_chances); });
  const Estimate guided = shaft.brightness(guide.view());
  // The form factor of a disk from its axis.
  EXPECT_NEAR(guided.mean(), 0.5 / (1 + 25), 4 * guided.standard_error());
  EXPECT_LT(guided.standard_error(), 0.75 * shaft.brightness({}).standard_error());
}

TEST(Guiding, ALampThatIsHiddenIsSeldomChosen) {
  const Guided room(R"(rw.disk{ radius = 1, material = rw.diffuse{ color = 0.5 } },
    rw.sphere{ center = {3, 4, 0}, radius = 1, material = rw.diffuse{ color = 0, emission = 10 } },
    rw.sphere{ center = {-3, 4, 0}, radius = 1, material = rw.diffuse{ color = 0, emission = 100 } },
    rw.sphere{ center = {-3, 4, 0}, radius = 1.1, material = rw.diffuse{ color = 0 } })",
                    1);
  const LearntGuide guide = room.learn();
  const Estimate guided = room.brightness(guide.view());
  // A ball's form factor is the cosine towards it, times the square of its radius over its distance.
  EXPECT_NEAR(guided.mean(), 0.5 * 10 * 0.8 / 25, 4 * guided.standard_error());
  EXPECT_LT(guided.standard_error(), 0.3 * room.brightness({}).standard_error());
}

TEST(Guiding, RouletteByWorthKeepsARoomsLight) {
  const Guided room(R"(rw.sphere{ radius = 2, material = rw.diffuse{ color = 0.5 } },
    rw.point_light{ position = {0, 0, 0}, intensity = 4 })",
                    100);
  const LearntGuide guide = room.learn();
  ASSERT_FALSE(guide.worths.empty());
  const Estimate guided = room.brightness(guide.view());
  // The irradiance is 1, and each bounce adds half as much again.
  EXPECT_NEAR(guided.mean(), 1 / kPi, 4 * guided.standard_error());
}

TEST(Guiding, DirectionsAreLeftAloneWhereItWouldNotPay) {
  EXPECT_EQ(Guided("rw.environment{}, rw.disk{ radius = 1 }", 3).learn().directions.levels, 0);
}

}  // namespace
}  // namespace raywright
