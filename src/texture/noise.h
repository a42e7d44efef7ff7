// Solid gradient noise (Perlin 2002, "Improving noise"), summed over octaves.
#pragma once

#include "math/random.h"
#include "texture/node.h"

namespace raywright {

/// From about -1 to 1, and 0 at whole coordinates.
template <typename F>
RW_KERNEL F gradient_noise(Vec3<F> point, uint32_t seed) {
  using U = Like<uint32_t, F>;
  // It repeats, so that any coordinate gives a cell that an integer can hold.
  constexpr uint32_t kPeriod = 1 << 16;
  const auto cell_of = [](F whole) {
    const F wrapped = whole - floor(whole * (1.0F / kPeriod)) * float{kPeriod};
    return convert<uint32_t>(convert<int>(min(max(F(0), wrapped), F(kPeriod))));
  };
  const Vec3<F> corner{floor(point.x), floor(point.y), floor(point.z)}, within = point - corner;
  const Vec3<U> cell{cell_of(corner.x), cell_of(corner.y), cell_of(corner.z)};
  const auto slope = [&](uint32_t i, uint32_t j, uint32_t k) {
    const U row = ((cell.x + i) & (kPeriod - 1)) | (cell.y + j) << 16;
    const U bits = scatter_bits(scatter_bits(row) + ((cell.z + k) & (kPeriod - 1)) * 0x9e3779b9U + seed);
    const Vec3<F> gradient{unit_float(bits), unit_float(bits << 10), unit_float(bits << 20)};
    const Vec3f offset{static_cast<float>(i), static_cast<float>(j), static_cast<float>(k)};
    return dot(gradient * 2 - Vec3<F>::all(1), within - spread<F>(offset));
  };
  const auto fade = [](F t) { return t * t * t * (t * (t * 6 - 15) + 10); };
  const auto edge = [&](uint32_t j, uint32_t k) {
    return mix(slope(0, j, k), slope(1, j, k), fade(within.x));
  };
  const auto face = [&](uint32_t k) { return mix(edge(0, k), edge(1, k), fade(within.y)); };
  return mix(face(0), face(1), fade(within.z));
}

struct NoiseTexture {
  static constexpr Heading kHeading{"noise",
                                    "Clouds of two colours that fill the scene's space, and need no (u, v)"};

  Input<Color> first{}, second = Color::all(1);
  float size = 1;
  int octaves = 4;
  float gain = 0.5F;
  uint32_t seed = 0;

  void declare(auto& schema) {
    schema.input({"first colour", "", 1}, first, kZeroOrMore);
    schema.input({"second colour", "", 2}, second, kZeroOrMore);
    schema.number({"size", "Of the largest blotches"}, size,
                  {1 / kMaxCoordinate, kMaxCoordinate, "a positive number"});
    schema.integer({"octaves", "How many sizes there are, each half the last"}, octaves, 1, 16);
    schema.number({"gain", "How strong each is beside the last"}, gain, kZeroToOne);
    schema.integer({"seed"}, seed, 0, UINT32_MAX);
  }

  template <typename F>
  RW_KERNEL Vec3<F> eval(const TexturePointOf<F>& point, const TextureInputsOf<F>& inputs) const {
    Vec3<F> place = point.position * (1 / size);
    F sum = 0;
    float weight = 1, variance = 0;
    for (int octave = 0; octave < octaves; ++octave) {
      // Shifted, or every octave would be 0 at the same points.
      place += spread<F>(Vec3f{0.37F, 0.61F, 0.83F});
      sum += gradient_noise(place, hash(seed, octave)) * weight;
      variance += square(weight);
      weight *= gain;
      place *= 2;
    }
    return mix(inputs[first], inputs[second], min(max(F(0), 0.5F + sum / std::sqrt(variance)), F(1)));
  }

  float finest_detail() const { return std::ldexp(size, -octaves - 5); }

  bool operator==(const NoiseTexture&) const = default;
};

}  // namespace raywright
