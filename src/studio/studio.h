// Getting a scene ready for its picture. A model gets a photographer's studio built around it.
#pragma once

#include <optional>
#include <string>

#include "image/image.h"
#include "scene/brep/refiner.h"
#include "scene/camera_path.h"
#include "scene/extent.h"
#include "scene/scene.h"
#include "scene/strays.h"
#include "studio/framing.h"
#include "studio/lighting.h"
#include "studio/mesh_mender.h"
#include "studio/metering.h"
#include "studio/options.h"

namespace raywright {

/// What is needed to turn a drag across a picture into an orbit or a pan.
struct OrbitFrame {
  /// In the model's coordinates. Each is as long as the picture is high at the orbit's centre, before any
  /// zoom.
  Vec3d right{}, up{};
  /// In degrees, before any orbit.
  double elevation = 0;
  /// Whether the camera is too low for the studio to have its ground.
  bool under_ground = false;
};

/// Gives scenes a camera and y for up. Those that want a studio are also stood on a ground and lit. The
/// framing, the ground and the lights are settled once, so that they hold still through an animation.
class Studio {
 public:
  /// Gives every pose that the subject takes, under one node, in the scene's coordinates.
  using Poses = std::function<NodePtr()>;

  /// `aspect` is the picture's width over its height. Without `poses`, the subject holds still.
  Studio(const Scene& first, StudioOptions options, double aspect, Poses poses = {});

  /// `sight`, in the subject's coordinates, moves the camera.
  Scene operator()(Scene scene, const std::optional<CameraPath::Sight>& sight = {});

  /// As if made anew with these, but without measuring the subject again. So `up` and `rotation` must be as
  /// they were.
  void change(StudioOptions options, double aspect);

  /// Of the last scene that was staged.
  OrbitFrame orbit_frame();
  /// What a user should know if the camera that was framed for it does not show all of the subject.
  std::optional<std::string> framing_warning(Size picture);
  /// Likewise, if its own lights were dimmed.
  std::optional<std::string> lighting_warning() const;

 private:
  /// Measured only when asked: a scene with its own camera may be large, and need never be.
  struct Subject {
    Subject(NodePtr posed, const StudioOptions& options)
        : whole(std::move(posed)), surface_points(options.surface_points) {}
    /// These three leave out any strays.
    const NodePtr& model();
    Outline& outline();
    const Bounds3d& bounds();

    NodePtr whole;
    Outline::SurfacePoints surface_points;
    std::optional<ModelAndStrays> split;
    std::optional<Outline> known_outline;
    Bounds3d known_bounds;
  };

  Subject& all_poses();
  Camera camera_for(const Scene& scene, const std::optional<CameraPath::Sight>& sight);
  Camera framed_camera();
  std::optional<Focus> focus_for(const Scene& first);
  Camera aim(Camera camera);
  Vec3d pivot();
  Color ground_color() const;
  void add_ground(Scene& scene);
  void light(Scene& scene);
  Environment surroundings(const Scene& scene);

  StudioOptions options_;
  double aspect_;
  Transform pose_;
  PrintLayers layers_;
  Poses poses_;
  Subject first_;
  brep::Refiner refiner_;
  NodePtr refined_;
  MeshMender mender_;
  // Each is made when first needed.
  std::optional<Subject> all_poses_;
  std::optional<Camera> framed_;
  MaterialPtr preset_;
  NodePtr ground_;
  std::optional<Environment> environment_map_;
  std::optional<ViewAngles> lit_from_;
  std::optional<Metering> metering_;
  std::optional<LightBalance> balance_;
  std::optional<Bounds3d> rough_bounds_;
  std::optional<Focus> focus_;
  // Of the last scene.
  Camera before_orbit_, aimed_;
  bool own_camera_ = false, under_ground_ = false;
};

}  // namespace raywright
