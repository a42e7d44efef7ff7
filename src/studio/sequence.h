// The frames of a video, each a staged scene: a turn, an animation, a camera's sweep or an explosion.
#pragma once

#include "scene/shatter/shatter.h"
#include "studio/studio.h"

namespace raywright {

inline constexpr int kDefaultFrames = 120;
inline constexpr int kMaxFrames = 100'000;

/// Points and directions are in the subject's own coordinates.
struct MotionOptions {
  std::optional<int> frames{};
  std::optional<double> fps{};
  /// The share of each frame's time for which the shutter is open.
  double shutter = 0;

  /// The subject turns once; by default about what is up, through its middle.
  bool turns = false;
  std::optional<Vec3d> axis{}, center{};

  /// A camera path, if there are points.
  std::vector<Vec3d> through{}, looking_at{};
  bool linear = false;

  bool explodes = false;
  /// How many fragments; 0 for the subject's own parts. By default, those if it has several.
  std::optional<int> pieces{};
  double spread = 1;

  bool any() const { return turns || explodes || !through.empty(); }
  bool operator==(const MotionOptions&) const = default;
};

class Sequence {
 public:
  /// Unless `moving`, there is one frame: the scene's first, or the end of an explosion.
  Sequence(Scene scene, const StudioOptions& studio, const MotionOptions& motion, double aspect, bool moving);
  Sequence(const Sequence&) = delete;
  Sequence& operator=(const Sequence&) = delete;
  ~Sequence() = default;

  int frames() const { return frames_; }
  double fps() const { return fps_; }
  /// If not, every frame has the same shapes in the same places.
  bool moves_shapes() const;

  /// It depends on the number alone. Frame 0 must be the first that is asked for.
  Scene frame(int number);
  /// From that frame's coordinates to the model's own.
  Transform to_model(int number) const;

  /// See Studio::change. Frame 0 must again come first.
  void restage(StudioOptions studio, double aspect) { studio_->change(std::move(studio), aspect); }
  /// Of the last frame that was asked for.
  OrbitFrame orbit_frame() { return studio_->orbit_frame(); }
  std::optional<std::string> framing_warning(Size picture) { return studio_->framing_warning(picture); }
  std::optional<std::string> lighting_warning() const { return studio_->lighting_warning(); }

 private:
  void break_up(const StudioOptions& studio);
  void set_turn(const StudioOptions& studio);
  /// `share` runs from 0 at the first frame towards 1.
  Scene unstaged(double share) const;
  /// These take the number of a frame, which may lie between two.
  Scene posed(double number) const;
  Scene staged(Scene scene, double number);
  double share_at(double number) const;
  Transform turn_at(double share) const;
  NodePtr all_poses() const;
  /// Whether the camera and the lights can go round in place of the subject.
  bool orbits() const { return motion_.turns && upright_axis_; }

  Scene scene_;
  MotionOptions motion_;
  Transform pose_;
  bool moving_;
  int frames_ = 1;
  double fps_ = 30;
  std::optional<CameraPath> path_;
  std::vector<Shard> shards_;
  /// These take no part in an explosion. Null if there are none.
  NodePtr strays_;
  /// Parts come apart by this, and fragments by a burst.
  std::optional<Disassembly> disassembly_;
  Burst full_burst_;
  Vec3d axis_{}, center_{};
  bool upright_axis_ = true;
  std::optional<Studio> studio_;
};

}  // namespace raywright
