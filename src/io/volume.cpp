#include "io/volume.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/words.h"
#include "io/bytes.h"

namespace raywright {
namespace {

Volume decode_vol(std::string_view bytes) {
  constexpr size_t kHeader = 48;
  if (bytes.size() < kHeader) throw Error("the file is truncated");
  const auto integer = [&](size_t number) { return number_at<int32_t>(&bytes[4 * number]); };
  const auto real = [&](size_t number) { return number_at<float>(&bytes[4 * number]); };
  if (bytes[3] != 3 || integer(1) != 1) throw Error("only version 3 of .vol, with 32-bit floats, is read");
  const Voxel size{integer(2), integer(3), integer(4)};
  const int channels = integer(5);
  if (channels != 1 && channels != 3)
    throw Error(fmt::format("it has {} channels, and not 1 or 3", channels));
  if (4.0 * channels * size.x * size.y * size.z > static_cast<double>(bytes.size() - kHeader))
    throw Error(
        fmt::format("the file is truncated: it cannot hold {} by {} by {} voxels", size.x, size.y, size.z));
  Bounds3d box{{real(6), real(7), real(8)}, {real(9), real(10), real(11)}};
  if (!is_finite(box.size()) || min_component(box.size()) <= 0) box = {{}, Vec3d::all(1)};
  return Volume::filling(
      make_dense_grid(size, channels, /*clamps=*/true, [&](size_t i) { return real(kHeader / 4 + i); }), box);
}

}  // namespace

Volume decode_volume(std::string_view bytes, const std::string& grid_name, const std::string& file) {
  return naming_file(file, [&] {
    if (bytes.starts_with("VOL")) return decode_vol(bytes);
    Volume volume = decode_nanovdb(bytes, grid_name);
    if (!volume.grid) throw Error("it has no grid named " + quote(grid_name));
    return volume;
  });
}

}  // namespace raywright
