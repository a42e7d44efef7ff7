// What paths meet and find, vertex by vertex, for a guide to learn from.
#pragma once

#include <vector>

#include "kernel/integrator/camera_path.h"
#include "kernel/integrator/sample.h"

namespace raywright {

struct LoggedVertex {
  /// The one before it on its path, which may be the camera's.
  uint32_t parent = kNone;
  /// In the fine grid and in the coarse one.
  uint16_t slot = 0, coarse_slot = 0;
  /// The emitter that was sampled, and the guide's leaf for the direction that was taken; -1 for none.
  int emitter = -1, leaf = -1;
  /// Of that direction, over a cosine-weighted lobe's.
  float density = 1;
  /// The luminance of the throughput, on arriving and on leaving.
  float arriving = 0, leaving = 0;
  /// What guiding has multiplied the path's pdf by, likewise.
  float arriving_scale = 1, leaving_scale = 1;
  /// The luminance of what its matte lobe reflects.
  float matte = 0;
  /// Whether the path is too long to sample the lights again.
  bool is_last = false;
};

/// Each vertex has samples of its own, to which its path adds its light while it is there.
class PathLog {
 public:
  /// From sampling the sky and the emitters, and along the ray that leaves. In a medium that ray samples them
  /// too, so it has two.
  enum Light : uint8_t { kFromSky, kFromEmitter, kFound, kLightsEach = 4 };

  static constexpr float kCoarserBy = 3;

  explicit PathLog(GuideGrid grid) : grid_(grid) {}

  /// Each path's first slot is its number.
  void start(size_t paths, int bounces) {
    bounces_ = bounces;
    vertices.assign(paths / kLightsEach + 1, {});
    samples_.resize(std::max(samples_.size(), vertices.size() * kLightsEach));
    std::fill_n(samples_.begin(), vertices.size() * kLightsEach, Sample{});
  }

  Sample& sample_at(uint32_t slot) { return samples_[slot]; }

  template <typename F>
  void add_vertex(CameraPathStateOf<F>& path, const VertexOf<F>& vertex, MaskOf<F> lanes) {
    const Like<int, F> slot = grid_.slot_of(vertex.surface.position, vertex.frame.z),
                       coarse = GuideGrid{grid_.cells_per_unit / kCoarserBy}.slot_of(vertex.surface.position,
                                                                                     vertex.frame.z);
    const F throughput = luminance_of(path.throughput);
    if (samples_.size() < (vertices.size() + kLanesOf<F>)*kLightsEach)
      samples_.resize(2 * (vertices.size() + kLanesOf<F>)*kLightsEach);
    for_each_lane(lanes, [&](int lane) {
      const auto first = static_cast<uint32_t>(vertices.size() * kLightsEach);
      vertices.push_back({.parent = lane_of(path.slot, lane) / kLightsEach,
                          .slot = static_cast<uint16_t>(lane_of(slot, lane)),
                          .coarse_slot = static_cast<uint16_t>(lane_of(coarse, lane)),
                          .arriving = lane_of(throughput, lane),
                          .arriving_scale = lane_of(path.guiding_scale, lane),
                          .is_last = bounces_ > 1 && lane_of(path.bounces, lane) + 1 == bounces_});
      for (uint32_t i = 0; i < kLightsEach; ++i) samples_[first + i].light = {};
      set_lane(path.slot, lane, first);
    });
  }

  template <typename F>
  void note_emitter(const CameraPathStateOf<F>& path, Like<int, F> emitter, MaskOf<F> lanes) {
    for_each_lane(lanes && (path.slot & (kLightsEach - 1U)) == 0,
                  [&](int lane) { vertex_of(path, lane).emitter = lane_of(emitter, lane); });
  }

  template <typename F>
  void note_scattering(CameraPathStateOf<F>& path, const BsdfOf<F>& bsdf, const BsdfSampleOf<F>& sample,
                       MaskOf<F> lanes) {
    const F density = sample.pdf / (sample.in.z * kInvPi),
            leaving = luminance_of(path.throughput * sample.weight);
    const F matte = pick(bsdf.matte_chance() > 0, luminance_of(path.throughput * bsdf.matte()), F(0));
    const Like<int, F> leaf = pick(bsdf.matte_chance() > 0 && density > 0 && density < kInfinity,
                                   Guide::leaf_towards(sample.in), Like<int, F>(-1));
    for_each_lane(lanes, [&](int lane) {
      LoggedVertex& own = vertex_of(path, lane);
      own.leaf = lane_of(leaf, lane);
      own.density = lane_of(density, lane);
      own.matte = lane_of(matte, lane);
      own.leaving_scale = lane_of(path.guiding_scale, lane);
      own.leaving = lane_of(leaving, lane);
    });
    path.slot += uint32_t{kFound};
  }

  float light(size_t vertex, int which) const {
    return luminance(samples_[vertex * kLightsEach + which].light);
  }

  float found(size_t vertex) const { return light(vertex, kFound) + light(vertex, kFound + 1); }

  /// Each comes after its parent. The first few stand for the camera, and have none.
  std::vector<LoggedVertex> vertices;

 private:
  template <typename F>
  static F luminance_of(const Vec3<F>& color) {
    return color.x * luminance({1, 0, 0}) + color.y * luminance({0, 1, 0}) + color.z * luminance({0, 0, 1});
  }

  template <typename F>
  LoggedVertex& vertex_of(const CameraPathStateOf<F>& path, int lane) {
    return vertices[lane_of(path.slot, lane) / kLightsEach];
  }

  GuideGrid grid_;
  int bounces_ = 0;
  std::vector<Sample> samples_;
};

}  // namespace raywright
