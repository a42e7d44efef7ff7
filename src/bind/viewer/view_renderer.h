// An input that is read once and pictured many times. Its BVHs are kept for as long as its shapes and
// materials stay the same.
#pragma once

#include <array>
#include <map>

#include "bind/viewer/messages.h"
#include "job/prepared_scene.h"
#include "job/request.h"
#include "render/postprocess.h"

namespace raywright {

class ViewRenderer {
 public:
  struct Sketch {
    Picture picture;
    /// Spent on what grows with its pixels.
    double seconds;
  };

  /// Any thread may call either of the first two. A picture that is given up comes to nothing.
  struct Onlooker {
    std::function<bool()> has_lost_interest = [] { return false; };
    ProgressSink progress = [](double) {};
    /// Now and then, during a long render.
    std::function<void(const Picture&)> so_far = [](const Picture&) {};
  };

  /// Reads the input. The request's `load` serves all later ones.
  explicit ViewRenderer(const Request& request);

  /// Before the rest. The request may differ from the first in its picture, its effort and its studio, but
  /// not in how the model stands.
  SceneFacts set_up(Request request, int frame);

  /// A draft, at a share of the width and height, by a method that is quick and looks much the same.
  std::optional<Sketch> sketch(double scale, const Onlooker& onlooker);
  /// The same picture as `render` makes.
  std::optional<Picture> finish(const Onlooker& onlooker);

  /// A PNG; or if speed matters more, a JPEG where that will do.
  std::string encode(const Picture& picture, bool quickly) const;

 private:
  Scene frame_of_animation(double seconds);
  std::shared_ptr<const Image<Color>> environment_map(const std::filesystem::path& path);
  void warn(const std::string& cause) const;
  PreparedScene& prepare(std::optional<PreparedScene>& prepared, const RenderSettings& settings);
  std::optional<Sketch> render(const RenderSettings& settings, const Onlooker& onlooker);
  Picture picture_of(PreparedScene& prepared, RenderSettings settings);
  Film render_film(PreparedScene& prepared, const RenderSettings& settings);
  Picture postprocess(const Film& film, const RenderSettings& settings);

  LoadOptions load_;
  Request request_;
  SceneFacts facts_;
  /// As it was read, and as it stands now.
  Scene scene_, staged_;
  std::shared_ptr<const Animation> animation_;
  std::optional<std::pair<double, Scene>> latest_frame_;
  std::optional<Sequence> sequence_;
  Series series_{};
  std::map<std::filesystem::path, std::shared_ptr<const Image<Color>>> environment_maps_;
  /// With the studio's ground, and without: the camera may dip under it and come up again at any time.
  std::array<std::optional<PreparedScene>, 2> prepared_;
  std::optional<Denoiser> denoiser_;
  /// Of the picture under way.
  const Onlooker* onlooker_ = nullptr;
};

}  // namespace raywright
