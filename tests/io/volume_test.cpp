// NanoVDB's own library writes the grids that are read here.
#include "io/volume.h"

#include <gmock/gmock.h>
#include <nanovdb/util/GridBuilder.h>
#include <nanovdb/util/IO.h>

#include "base/file.h"
#include "base/temp_folder.h"
#include "support/error_message.h"

namespace raywright {
namespace {

/// Its voxels are 0.5 wide.
std::string nanovdb_file() {
  nanovdb::GridBuilder<float> builder(0);
  auto accessor = builder.getAccessor();
  accessor.setValue({-3, 2, 20}, 4);
  accessor.setValue({30, -9, 1}, 2);
  const TempFolder folder;
  const std::filesystem::path path = folder.path() / "a.nvdb";
  nanovdb::io::writeGrid(path.string(), builder.getHandle<>(0.5, nanovdb::Vec3d(1, 0, 0), "density"));
  return read_file(path);
}

float density_at(const Volume& volume, Vec3d point) {
  return volume.grid->interpolated(volume.to_grid.point(point)).y;
}

TEST(Volumes, ANanoVdbGridKeepsItsValuesAndItsPlace) {
  const Volume volume = decode_volume(nanovdb_file(), "density", "a.nvdb");
  EXPECT_FLOAT_EQ(density_at(volume, {-0.5, 1, 10}), 4);
  EXPECT_FLOAT_EQ(density_at(volume, {-0.75, 1, 10.25}), 1);
  EXPECT_FLOAT_EQ(density_at(volume, {16, -4.5, 0.5}), 2);
  EXPECT_EQ(density_at(volume, {5, 0, 5}), 0);
}

TEST(Volumes, AMissingOrTruncatedGridIsRefused) {
  const std::string file = nanovdb_file();
  EXPECT_THAT(error_message([&] { decode_volume(file, "heat", "a.nvdb"); }),
              testing::HasSubstr("no grid named 'heat'"));
  for (const size_t size : {size_t{10}, size_t{100}, file.size() - 1})
    EXPECT_THAT(error_message([&] { decode_volume(file.substr(0, size), "density", "a.nvdb"); }),
                testing::HasSubstr("truncated"));
}

TEST(Volumes, AVolFileHasXChangingFastestAndIsClampedAtItsEdge) {
  const std::array<int32_t, 5> header{1, 2, 2, 1, 1};
  const std::array<float, 10> numbers{0, 0, 0, 4, 2, 1, 1, 2, 3, 4};
  std::string file = "VOL\3";
  file.append(reinterpret_cast<const char*>(header.data()), sizeof header);
  file.append(reinterpret_cast<const char*>(numbers.data()), sizeof numbers);
  const Volume volume = decode_volume(file, "density", "a.vol");
  EXPECT_FLOAT_EQ(density_at(volume, {3.9, 0.1, 0.5}), 2);
  EXPECT_FLOAT_EQ(density_at(volume, {2, 1, 0.5}), 2.5);
  file.pop_back();
  EXPECT_THAT(error_message([&] { decode_volume(file, "density", "a.vol"); }),
              testing::HasSubstr("truncated"));
}

}  // namespace
}  // namespace raywright
