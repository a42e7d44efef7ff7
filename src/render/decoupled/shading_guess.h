// A rough, noiseless guess at how a surface looks in a room, with nothing in the light's way. Light is
// divided by it before it is smoothed or lent to another frame, so that the curves and highlights that it
// knows of stay sharp. Where it is wrong, the paths put that right.
#pragma once

#include <vector>

#include "kernel/world.h"

namespace raywright {

class ShadingGuess {
 public:
  explicit ShadingGuess(const RoomLight& room);

  /// `out` is towards the eye. No channel is 0.
  Color operator()(const WorldMaterial& material, Color albedo, Vec3f normal, Vec3f out) const;

 private:
  /// A soft box, as light from one direction that widens the highlights.
  struct Panel {
    Vec3f direction;
    /// On a white matte surface that faces it.
    Color light;
    float spread;
  };

  Color below_, above_;
  /// Stands for light that has bounced.
  Color even_ = Color::all(1e-3F);
  std::vector<Panel> panels_;
};

}  // namespace raywright
