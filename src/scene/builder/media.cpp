// The constructors of media, and of the volumes by which they vary.
#include <fmt/core.h>

#include "base/error.h"
#include "scene/builder/constructor.h"

namespace raywright {
namespace {

struct MakeMedium {
  static constexpr Heading kHeading{"medium",
                                    "Fog, smoke or a liquid, for a shape's `interior` or `exterior`"};
  Medium medium;
  Shared<Volume> density, glow;

  void declare(Schema& schema) {
    medium.declare(schema);
    schema.number({"anisotropy", "From scattering back, through evenly, to onwards"}, medium.anisotropy,
                  {-0.99, 0.99});
    schema.color({"emission", "The radiance of what absorbs"}, medium.emission, kZeroOrMore);
    schema.object({"density", "Multiplies `absorption` and `scattering`"}, density);
    schema.object({"glow", "Multiplies `emission`"}, glow);
    schema.number({"ior", "Inside a material that refracts, the material's counts"}, medium.ior,
                  kRefractiveIndex);
  }
  Shared<Medium> make(const Call& call) const {
    if (medium.emission != Color{} && medium.absorption == Color{})
      call["emission"].fail("needs some 'absorption', as only what absorbs can glow");
    if (glow && !density) call["glow"].fail("needs a 'density' beside it");
    return density ? with_volumes(medium, *density, {}, glow ? *glow : Volume{}) : call.builder.hold(medium);
  }
};

struct MakeVolume {
  static constexpr Heading kHeading{"volume", "Values that fill a box, from a file or a list"};
  std::optional<std::filesystem::path> file;
  std::string name = "density";
  Value values;
  Vec3d size;
  Bounds3d box{{}, Vec3d::all(1)};

  void declare(Schema& schema) {
    schema.file({"the file's name", "NanoVDB's .nvdb, or Mitsuba's .vol", 1}, file);
    schema.text({"name", "Which of a NanoVDB file's grids; by default, `density`"}, name);
    values = schema.value({"values", "In place of a file: one for each voxel, with x changing fastest"},
                          "number[]");
    schema.vector({"size", "How many of those there are along each axis"}, size);
    schema.vector({"min", "The box that they fill. A file has one of its own"}, box.lower);
    schema.vector({"max"}, box.upper);
  }

  Shared<Volume> make(const Call& call) const {
    if (!file == !values) throw Error("it needs either a file's name or 'values'");
    if (!(min_component(box.size()) > 0)) throw Error("'max' must be greater than 'min' on every axis");
    if (file) {
      const Volume own = call.builder.volume(*file, name);
      return call.builder.hold(call["min"] || call["max"] ? Volume::filling(own.grid, box) : own);
    }
    const auto count = [&](int axis) { return static_cast<int>(std::clamp(size[axis], 0.0, 1e9)); };
    if (min_component(size) < 1 || size != Vec3d{1.0 * count(0), 1.0 * count(1), 1.0 * count(2)})
      call["size"].fail_expecting("three whole numbers, each at least 1");
    if (const double voxels = size.x * size.y * size.z; static_cast<double>(values.size()) != voxels)
      values.fail_expecting(fmt::format("a list of {:.0f}, as 'size' says", voxels));
    call.builder.make_room(2 * values.size() * sizeof(float));
    std::vector<float> numbers;
    values.each([&](const Value& item) { numbers.push_back(static_cast<float>(item.number(kZeroOrMore))); });
    const VoxelGridPtr grid = make_dense_grid({count(0), count(1), count(2)}, 1, /*clamps=*/true,
                                              [&](size_t i) { return numbers[i]; });
    // The grid may outlive the volume, and must count for as long as it does.
    const Shared<VoxelGridPtr> held = call.builder.hold(grid, grid->values.size_bytes());
    return call.builder.hold(Volume::filling({held, grid.get()}, box));
  }
};

}  // namespace

Constructors medium_constructors() {
  return {Constructor::of<MakeMedium>("media"), Constructor::of<MakeVolume>("media")};
}

}  // namespace raywright
