// What the tests of STEP files share.
#pragma once

#include "io/model_test.h"
#include "scene/statistics.h"
#include "support/step_writer.h"

namespace raywright {

class StepTest : public ModelTest, public StepWriter {
 protected:
  static constexpr double kHalfTurn = std::numbers::pi;

  Scene read() { return load("a.step", text()); }
  Scene read_part(const Ref& body, const Refs& units = {}) {
    product("part", {body}, units);
    return read();
  }

  /// Triangles alone would be off by a thousandth or more.
  void expect_solid(const Scene& scene, double area, double volume) {
    const Statistics facts = statistics(scene);
    EXPECT_THAT(warnings_, IsEmpty());
    EXPECT_TRUE(facts.closed);
    EXPECT_NEAR(facts.area, area, 2e-4 * area);
    EXPECT_NEAR(facts.volume.value_or(0), volume, 2e-4 * volume);
  }
};

}  // namespace raywright
