// From a file's camera and film to ours.
#pragma once

#include "io/interchange/importer.h"

namespace raywright::interchange {

struct FileCamera {
  /// In its own space it looks along +z, with +x to the right and +y up. The second is for when the shutter
  /// closes.
  Transform to_world{}, to_world_later{};
  bool is_orthographic = false;
  /// How much it sees along its span: one unit ahead, or anywhere if it is orthographic.
  Camera::Span span = Camera::Span::kShorterSide;
  double extent = 2;
  /// Of the film, in the same units.
  Vec2d center{};
  /// Of what it sees, if the file gives that apart from the film's.
  std::optional<double> aspect{};
  double lens_radius = 0, focus = 1, near = 0, far = kInfinityOf<double>;
};

struct FileFilm {
  Size size;
  /// The part that is rendered.
  int left = 0, top = 0;
  Size crop = size;
};

inline constexpr int kMaxFilmSide = 1 << 20;
inline constexpr int kMaxFileSamples = 1 << 24;
inline constexpr int kMaxFileBounces = 4096;
inline constexpr NumberRange kFieldOfView{1e-6, 179.999};
inline constexpr NumberRange kFilterRadius{0.001, 64};

/// Sets the scene's camera and size. Its shapes must be there, as the camera aims at those that it sees.
void set_camera(const FileCamera& source, const FileFilm& film, const Place& place, Importer& importer,
                Scene& scene);

/// With +z towards the target, and +x along cross(up, z).
Transform look_at(Vec3d from, Vec3d to, Vec3d up);

/// Throws if it would put things beyond any use.
const Transform& checked(const Transform& transform);

/// Its axes, of unit length. Throws if it has none.
Frame<double> axes_of(const Transform& transform);

}  // namespace raywright::interchange
