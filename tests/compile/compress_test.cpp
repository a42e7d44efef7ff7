#include "compile/compress.h"

#include <gtest/gtest.h>

#include "kernel/bvh/gpu/probe.h"
#include "support/triangle_soup.h"

namespace raywright {
namespace {

// Any order would find the same hits, so only this shows a wrong one.
TEST(CompressedBvh, ARayVisitsTheNearerChildFirst) {
  const Bounds3d cube{Vec3d::all(-10), Vec3d::all(10)};
  TriangleSoup soup;
  for (int corner = 0; corner < 8; ++corner) {
    const TriangleSoup cloud =
        TriangleSoup::scattered(50, 0.5, corner).transformed(Transform::translation(cube.corner(corner)));
    for (size_t i = 0; i < cloud.triangles.size(); ++i)
      soup.add(to_double(cloud.corner(i, 0)), to_double(cloud.corner(i, 1)), to_double(cloud.corner(i, 2)));
  }
  LargeBlock block;
  const NodeRef root = build_bvh(std::array{soup.as_part(0)}, {}, block).root;
  const CompressedBvhs bvhs = BvhCompressor().compress({block.data(), root});
  ASSERT_EQ(bvhs.primitives.size(), soup.triangles.size());
  const CompressedNode& top = bvhs.nodes[bvhs.root];
  ASSERT_EQ(top.inner_slots(), 0xff);
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3f near = to_float(cube.corner(corner));
    RayProbe probe;
    ASSERT_TRUE(probe.set({near * 2, kInfinity, -near}));
    const uint32_t hits = probe.enter(top, kInfinity);
    EXPECT_EQ(count_bits(hits), 2);
    EXPECT_LT(length(bvhs.nodes[top.first_child + probe.slot_of(highest_bit(hits))].origin - near), 3)
        << corner;
  }
}

}  // namespace
}  // namespace raywright
