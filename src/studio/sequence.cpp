#include "studio/sequence.h"

#include <fmt/format.h>

#include "base/error.h"
#include "scene/animation.h"
#include "scene/sameness.h"
#include "scene/shape_nodes.h"
#include "studio/model_edits.h"
#include "studio/shutter.h"

namespace raywright {
namespace {

/// How many poses are framed. What a turn shows between them reaches at most 0.4% farther.
constexpr int kFramedPoses = 36;
constexpr double kFragmentSpin = 50;

/// A script may compare the time of a whole frame with a number of its own.
double without_rounding_error(double frame) {
  return std::abs(frame - std::round(frame)) < 1e-9 ? std::round(frame) : frame;
}

/// Takes the camera and all lights round the stage's y axis.
void carry_round(Scene& scene, const Transform& turn) {
  scene.camera = transformed(*scene.camera, turn);
  for (Light& light : scene.lights) light = transformed(light, turn);
  scene.environment = turned(std::move(scene.environment), turn);
}

}  // namespace

Sequence::Sequence(Scene scene, const StudioOptions& studio, const MotionOptions& motion, double aspect,
                   bool moving)
    : scene_(with_given_camera(std::move(scene), studio)),
      motion_(motion),
      pose_(pose_on_stage(scene_, studio)),
      moving_(moving) {
  // An animation would not loop with a turn, nor could it be broken up.
  if (!moving || motion.turns || motion.explodes) scene_.animation = nullptr;
  const Animation* animation = scene_.animation.get();
  fps_ = motion.fps.value_or(animation != nullptr ? animation->fps.value_or(fps_) : fps_);
  if (moving) {
    // 0.1 s at 30 frames a second is three frames, however the product rounds.
    const double own =
        animation != nullptr ? std::floor(animation->seconds * fps_ * (1 + 1e-6)) : kDefaultFrames;
    if (!motion.frames && own > kMaxFrames)
      throw Error(fmt::format("it has {:.0f} frames, which is past the limit of {}", own, kMaxFrames));
    frames_ = motion.frames ? *motion.frames : std::max(static_cast<int>(own), 1);
  }
  const auto editor = std::make_shared<ModelEditor>(scene_, studio);
  const bool is_edited = studio.edits != ModelEdits{};
  if (is_edited)
    scene_ =
        with_root_changed(std::move(scene_), [editor](const NodePtr& root) { return editor->edited(root); });
  if (motion.explodes) break_up(studio);
  if (is_edited) {
    const auto dress = [editor](const NodePtr& root) { return editor->with_pieces_dressed(root); };
    scene_ = with_root_changed(std::move(scene_), dress);
    for (Shard& shard : shards_) shard.node = dress(shard.node);
  }
  if (motion.turns) set_turn(studio);
  if (!motion.through.empty()) {
    std::vector<Vec3d> targets = motion.looking_at;
    if (targets.empty())
      targets = {scene_.camera
                     ? scene_.camera->to
                     : Outline(split_off_strays(scene_.root).model, studio.surface_points).bounds().center()};
    path_.emplace(motion.through, std::move(targets), motion.linear);
  }
  const bool changes = moving && (motion.turns || moves_shapes());
  studio_.emplace(moving ? scene_ : unstaged(0), studio, aspect,
                  changes ? Studio::Poses([this] { return all_poses(); }) : nullptr);
}

bool Sequence::moves_shapes() const {
  return moving_ && (scene_.animation || motion_.explodes || !upright_axis_);
}

void Sequence::break_up(const StudioOptions& studio) {
  const auto [model, strays] = split_off_strays(scene_.root);
  strays_ = strays;
  if (motion_.pieces.value_or(0) == 0) shards_ = own_parts(model);
  if (shards_.size() < 2) {
    if (motion_.pieces == 0) throw Error("it is all one part; --pieces N breaks it into N fragments");
    shards_ = voronoi_fragments(model, motion_.pieces.value_or(kDefaultFragments), 0, nullptr);
    full_burst_.spin = kFragmentSpin;
  } else if (studio.line_probe && shards_.size() <= Disassembly::kMostParts) {
    disassembly_.emplace(shards_, pose_.transposed({0, 1, 0}), studio.line_probe);
    return;
  }
  // From the middle of the base, so that all go up and out and the ground stays where it is.
  const Vec3d up = pose_.transposed({0, 1, 0});
  double floor = kInfinityOf<double>;
  for (const Shard& shard : shards_) {
    for (const Vec3d point : shard.hull) floor = std::min(floor, dot(point, up));
  }
  const Vec3d middle = bounds_of(shards_).center();
  full_burst_ = {.from = middle + up * (floor - dot(middle, up)),
                 .spread = motion_.spread,
                 .spin = full_burst_.spin,
                 .up = up,
                 .floor = floor};
}

void Sequence::set_turn(const StudioOptions& studio) {
  const Vec3d up = pose_.transposed({0, 1, 0});
  const bool has_own_pole = scene_.camera && !scene_.wants_studio && !studio.view && !studio.from &&
                            !studio.up && std::abs(normalize(scene_.camera->up).z) == 1;
  axis_ = normalize(motion_.axis.value_or(has_own_pole ? scene_.camera->up : up));
  upright_axis_ = are_parallel(axis_, up);
  if (motion_.center) {
    center_ = *motion_.center;
  } else if (scene_.camera && !scene_.wants_studio && !studio.view && !studio.from) {
    center_ = scene_.camera->to;
  } else {
    const Bounds3d box =
        Outline(group_of({split_off_strays(scene_.root).model}, pose_), studio.surface_points).bounds();
    if (!box.empty()) center_ = pose_.transposed(box.center());
  }
}

double Sequence::share_at(double number) const {
  // A loop stops a frame short of its start, and an animation's last frame lasts until its end.
  const bool reaches_end = !motion_.turns && !scene_.animation && !(path_ && path_->is_loop());
  return number / static_cast<double>(std::max(reaches_end ? frames_ - 1 : frames_, 1));
}

Transform Sequence::turn_at(double share) const {
  return Transform::translation(center_) * Transform::rotation(axis_, 360 * share) *
         Transform::translation(-center_);
}

Scene Sequence::unstaged(double share) const {
  if (const Animation* animation = scene_.animation.get()) {
    if (share == 0) return scene_;
    return animation->scene_at(motion_.frames ? share * animation->seconds
                                              : without_rounding_error(share * frames_) / fps_);
  }
  Scene scene = scene_;
  if (motion_.explodes) {
    // On a turntable it comes together again.
    const double apart = !moving_        ? 1
                         : motion_.turns ? (1 - std::cos(radians(360 * share))) / 2
                                         : smoothstep(0.05, 0.95, share);
    Burst burst = full_burst_;
    burst.spread *= apart;
    burst.spin *= apart;
    if (apart > 0)
      scene.root = group_of(disassembly_ ? disassembly_->at(apart, motion_.spread) : fling(shards_, burst));
    if (apart > 0 && strays_) scene.root = group_of({scene.root, strays_});
  }
  return scene;
}

NodePtr Sequence::all_poses() const {
  std::vector<NodePtr> poses;
  const int count = motion_.turns ? kFramedPoses : std::min(frames_, kFramedPoses);
  for (int i = 0; i < count; ++i) {
    const int frame = i * (frames_ - 1) / std::max(count - 1, 1);
    const double share = motion_.turns ? i / static_cast<double>(count) : share_at(frame);
    NodePtr pose = group_of({unstaged(share).root}, motion_.turns ? turn_at(share) : Transform{});
    if (poses.empty() || !have_same_geometry(pose, poses.back())) poses.push_back(std::move(pose));
  }
  return group_of(std::move(poses));
}

Transform Sequence::to_model(int number) const {
  return (motion_.turns && !orbits() ? pose_ * turn_at(share_at(number)) : pose_).inverse();
}

Scene Sequence::posed(double number) const {
  const double share = share_at(number);
  Scene scene = unstaged(share);
  if (motion_.turns && !orbits()) scene.root = group_of({scene.root}, turn_at(share));
  return scene;
}

Scene Sequence::staged(Scene scene, double number) {
  const double share = share_at(number);
  std::optional<CameraPath::Sight> sight;
  if (path_)
    sight =
        path_->at(path_->is_loop() ? std::fmod(share, 1) : std::min(share, 1.0), pose_.transposed({0, 1, 0}));
  scene = (*studio_)(std::move(scene), sight);
  if (orbits()) carry_round(scene, pose_ * turn_at(-share) * pose_.inverse());
  return scene;
}

Scene Sequence::frame(int number) {
  Scene first = posed(number);
  // What has only whole frames is taken part of the way to the next.
  const bool is_stepped = scene_.animation && scene_.animation->is_stepped;
  if (!moving_ || motion_.shutter == 0 || (is_stepped && number + 1 == frames_))
    return staged(std::move(first), number);
  const double span = is_stepped ? 1 : motion_.shutter, share = motion_.shutter / span;
  std::vector<NodePtr> moments{first.root};
  if (!is_stepped) moments.push_back(posed(number + span / 2).root);
  Scene last = posed(number + span);
  moments.push_back(last.root);
  first.root = last.root = with_trajectories(moments, share);
  first = staged(std::move(first), number);
  Camera& camera = *first.camera;
  if (!camera.motion.moves()) {
    const double reach = orbits() ? dot(camera.from - pose_.point(center_), camera_axes(camera).z) : 0;
    camera.motion =
        part_of(motion_between(camera, *staged(std::move(last), number + span).camera, reach), share);
  }
  return first;
}

}  // namespace raywright
