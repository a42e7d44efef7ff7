// Building BVHs over triangles, and tracing rays through them, beside Embree.
#pragma once

#include "kernel/bvh/cpu/traversal.h"
#include "race.h"
#include "scenes.h"

namespace raywright::bench {

/// Returns the suite's report, in Markdown or as JSON.
std::string run_triangle_suite(const std::vector<TriangleScene>& scenes, const Traversal& traversal, int runs,
                               bool as_json);

}  // namespace raywright::bench
