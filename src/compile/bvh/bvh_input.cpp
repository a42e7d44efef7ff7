#include "compile/bvh/bvh_input.h"

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"

namespace raywright {
namespace {

constexpr size_t kInputsPerTask = 8192;

/// Keeps numbers clear of BvhPrimitive's two bits, and a BVH's count of cache lines within 32 bits.
constexpr size_t kMaxPrimitives = 250'000'000;

Vec3f unit_normal(Vec3f a, Vec3f b, Vec3f c) {
  const Vec3d ab = to_double(b) - to_double(a);
  const Vec3d ac = to_double(c) - to_double(a);
  const Vec3d normal = cross(ab, ac);
  if (normal != Vec3d{}) return to_float(normalize(normal));
  const Vec3d line = a != b ? ab : a != c ? ac : Vec3d{0, 0, 1};
  return to_float(Frame<double>::around(normalize(line)).x);
}

}  // namespace

BvhInput::BvhInput(std::span<const BvhTriangles> meshes, std::span<const BvhItem> items,
                   std::span<const BvhCapsule> capsules)
    : meshes_(meshes), items_(items), capsules_(capsules) {
  for (const BvhTriangles& mesh : meshes) mesh_starts_.push_back(mesh_starts_.back() + mesh.triangles.size());
  if (mesh_starts_.back() + items.size() + capsules.size() > kMaxPrimitives) {
    throw Error("the scene has more than " + std::to_string(kMaxPrimitives) +
                " triangles, instances and pieces of shapes");
  }
  for (uint32_t i = 0; i < items.size(); ++i) {
    if (!items[i].bounds.empty()) item_indices_.push_back(i);
  }
}

size_t BvhInput::mesh_of(size_t number) const {
  return static_cast<size_t>(std::ranges::upper_bound(mesh_starts_, number) - mesh_starts_.begin()) - 1;
}

std::array<Float4, 3> BvhInput::corners(uint32_t number) const {
  const size_t mesh = mesh_of(number);
  const auto& [positions, triangles, part] = meshes_[mesh];
  const auto [a, b, c] = triangles[number - mesh_starts_[mesh]];
  return {to_float4(positions[a]), to_float4(positions[b]), to_float4(positions[c])};
}

void BvhInput::write_primitives(std::span<BvhPrimitive> primitives) const {
  const size_t triangle_count = mesh_starts_.back();
  parallel_chunks(triangle_count, kInputsPerTask, [&](size_t begin, size_t end) {
    size_t mesh = mesh_of(begin);
    for (size_t number = begin; number < end; ++number) {
      while (number == mesh_starts_[mesh + 1]) ++mesh;
      Box4 box = Box4::empty();
      for (const uint32_t corner : meshes_[mesh].triangles[number - mesh_starts_[mesh]]) {
        const Float4 position = to_float4(meshes_[mesh].positions[corner]);
        box.extend({position, position});
      }
      primitives[number] = BvhPrimitive::around(box, static_cast<uint32_t>(number));
    }
  });
  parallel_for(item_indices_.size(), kInputsPerTask, [&](size_t i) {
    const Bounds3f& box = items_[item_indices_[i]].bounds;
    primitives[triangle_count + i] = BvhPrimitive::around({to_float4(box.lower), to_float4(box.upper)},
                                                          item_indices_[i] | BvhPrimitive::kItemBit);
  });
  parallel_for(capsules_.size(), kInputsPerTask, [&](size_t i) {
    const Float4 start = to_float4(capsules_[i].start);
    const Float4 end = to_float4(capsules_[i].end);
    primitives[triangle_count + item_indices_.size() + i] =
        BvhPrimitive::around({min(start, end) - capsules_[i].radius, max(start, end) + capsules_[i].radius},
                             static_cast<uint32_t>(i) | BvhPrimitive::kCapsuleBit);
  });
}

void BvhInput::write_leaf(std::span<const uint32_t> numbers, TriangleLeaf& leaf) const {
  for (auto& corner : leaf.vertices) {
    for (Lanes<float>& lanes : corner) lanes.fill(std::numeric_limits<float>::quiet_NaN());
  }
  leaf.normal = {};
  leaf.triangle.fill(kNone);
  leaf.part.fill(kNone);
  for (size_t lane = 0; lane < numbers.size(); ++lane) {
    const size_t mesh = mesh_of(numbers[lane]);
    const auto& [positions, triangles, part] = meshes_[mesh];
    const size_t triangle = numbers[lane] - mesh_starts_[mesh];
    const auto [a, b, c] = triangles[triangle];
    const auto set_lane = [lane](std::array<Lanes<float>, 3>& lanes, Vec3f value) {
      for (int axis = 0; axis < 3; ++axis) lanes[axis][lane] = value[axis];
    };
    set_lane(leaf.vertices[0], positions[a]);
    set_lane(leaf.vertices[1], positions[b]);
    set_lane(leaf.vertices[2], positions[c]);
    set_lane(leaf.normal, unit_normal(positions[a], positions[b], positions[c]));
    leaf.triangle[lane] = static_cast<uint32_t>(triangle);
    leaf.part[lane] = part;
  }
}

void BvhInput::write_leaf(std::span<const uint32_t> numbers, CapsuleLeaf& leaf) const {
  leaf = {};
  leaf.radius.fill(std::numeric_limits<float>::quiet_NaN());
  for (size_t lane = 0; lane < numbers.size(); ++lane) {
    const auto& [start, end, radius, shape] = capsules_[numbers[lane] - BvhPrimitive::kCapsuleBit];
    for (int axis = 0; axis < 3; ++axis) {
      leaf.start[axis][lane] = start[axis];
      leaf.axis[axis][lane] = end[axis] - start[axis];
    }
    leaf.radius[lane] = radius;
    leaf.shapes[lane] = shape;
  }
}

}  // namespace raywright
