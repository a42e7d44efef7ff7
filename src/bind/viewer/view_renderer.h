// An input that is read once and pictured many times, by a live Session.
#pragma once

#include "bind/viewer/messages.h"
#include "job/session.h"

namespace raywright {

class ViewRenderer {
 public:
  struct Preview {
    Picture picture;
    /// Spent on what grows with its pixels.
    double seconds;
  };

  /// Any thread may call either of the first two. A picture that is cancelled comes to nothing.
  struct Observer {
    std::function<bool()> cancelled = [] { return false; };
    ProgressSink progress{};
    /// Now and then, during a long render.
    std::function<void(const Picture&)> so_far = [](const Picture&) {};
  };

  /// Reads the input.
  explicit ViewRenderer(Request request);

  /// Before the rest. The request may differ from the first in all but how the input is read.
  SceneFacts set_up(Request request, int frame);

  /// A draft, at a share of the width and height, by a method that is quick and looks much the same.
  std::optional<Preview> preview(double scale, const Observer& observer);
  /// The same picture as `render` makes.
  std::optional<Picture> finish(const Observer& observer);

  /// The first thousand, whether they are hidden or not.
  const std::vector<std::string>& parts() const { return parts_; }

  /// A PNG; or if speed matters more, a JPEG where that will do.
  std::string encode(const Picture& picture, bool quickly) const;

 private:
  Scene frame_of_animation(double seconds);

  /// With nothing hidden.
  Scene scene_;
  std::vector<std::string> parts_;
  SceneFacts facts_;
  std::shared_ptr<const Animation> animation_;
  std::optional<std::pair<double, Scene>> latest_frame_;
  std::optional<Session> session_;
  int frame_ = 0;
  /// Those that the request gives.
  RenderSettings settings_;
};

}  // namespace raywright
