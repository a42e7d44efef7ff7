// Turntables and animations. The options and their defaults are those of `raywright turntable` and `render`.
#pragma once

#include "raywright/render.h"

namespace rw {

/// With neither a turn nor an explosion, the scene's own animation plays.
struct VideoOptions {
  /// The scene turns once about what is up, as a seamless loop.
  bool turntable = false;
  /// It flies apart; and on a turntable, comes together again.
  bool explode = false;
  /// By default an animation's own, else 120 frames at 30 a second.
  std::optional<int> frames{};
  std::optional<double> fps{};
};

/// Hands over each frame in turn, counting from 0. All are framed and lit alike, and share what work they
/// can. Throws Error, also if nothing moves.
RAYWRIGHT_API void render_frames(const Scene& scene,
                                 const std::function<void(int frame, const Picture&)>& take,
                                 const VideoOptions& video = {}, const RenderOptions& options = {});

/// Writes them as .mp4, .webm or .gif, whole or not at all. It needs the ffmpeg program. Throws Error.
RAYWRIGHT_API void render_video(const Scene& scene, const std::filesystem::path& file,
                                const VideoOptions& video = {}, const RenderOptions& options = {});

}  // namespace rw
