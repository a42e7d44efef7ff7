// What a pbrt file says before WorldBegin: the camera, the film, and how to render.
#pragma once

#include "io/pbrt/values.h"

namespace raywright::pbrt {

/// A transform at the two times that TransformTimes gives.
using TransformPair = std::array<Transform, 2>;

class Options {
 public:
  Options(Importer& importer, const Place& start);

  /// One of the directives that have a type and parameters.
  void set(std::string_view directive, const Parameters& parameters);
  void set_times(double start, double end) { times_ = {start, end}; }
  void place_camera(const TransformPair& to_world) { camera_to_world_ = to_world; }

  /// At even steps while the shutter is open. There is one if it stays.
  std::vector<Transform> while_open(const TransformPair& transforms) const;
  /// Whether the file's own integrator heeds them.
  bool has_media() const;
  /// Once its shapes are there.
  void apply_to(Scene& scene) const;

 private:
  Importer& importer_;
  Parameters camera_, film_, filter_, sampler_, integrator_;
  TransformPair camera_to_world_{};
  std::array<double, 2> times_{0, 1}, shutter_{0, 1};
};

}  // namespace raywright::pbrt
