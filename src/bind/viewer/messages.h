// What the viewer and its worker say to each other, over a socket.
#pragma once

#include <variant>

#include "bind/viewer/choices.h"
#include "studio/studio.h"

namespace raywright {

/// It replaces any that came before.
struct ViewRequest {
  /// Rises with each.
  uint64_t number = 0;
  Choices choices{};
  /// Of an animation. One past its end means its last.
  int frame = 0;
};

/// What the worker has learnt of its input, and of the view.
struct SceneFacts {
  /// 0 unless it is an animation.
  int frames = 0;
  double fps = 0;
  /// A course scene may have several. The first is shown.
  size_t pictures = 1;
  /// Of the finished picture.
  Size size{};
  OrbitFrame orbit_frame{};
};

struct ViewPicture {
  /// The order's number.
  uint64_t order = 0;
  SceneFacts facts{};
  /// Whether it is the very picture that `render` would make, as a PNG. Those before it may be smaller, and
  /// JPEGs.
  bool finished = false;
  std::string bytes{};
  /// Those that are hidden too.
  std::vector<std::string> parts{};
};

struct Progress {
  /// Of the finished picture, from 0 to 1.
  double done;
};

struct Notice {
  enum class Kind : uint8_t {
    kFileRead,
    kWarning,
    kFailure,  ///< the worker's last word
  };

  Kind kind;
  std::string text;
  /// The one that was being carried out.
  uint64_t order;
};

using Report = std::variant<ViewPicture, Progress, Notice>;

/// If the other end has gone, the message is dropped.
void send_request(int socket, const ViewRequest& order);
void send_report(int socket, const Report& report);

/// These wait. Nothing if the other end has gone.
std::optional<ViewRequest> receive_request(int socket);
std::optional<Report> receive_report(int socket);

}  // namespace raywright
