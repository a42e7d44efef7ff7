// From a scene to its pictures. Stills, batches, videos, ranks, the viewer and the library all render through
// this.
#pragma once

#include <chrono>

#include "job/camera_matrices.h"
#include "job/environment_maps.h"
#include "job/picture_encoder.h"
#include "job/prepared_scene.h"
#include "job/sheet.h"
#include "render/decoupled/decoupled.h"
#include "render/scheduler.h"

namespace raywright {

/// How a caller follows one picture, and takes part in it.
struct RenderHooks {
  ProgressSink progress{};

  // The rest count only where samples are added to a film in rounds.

  /// Gives what was done before, if anything.
  std::function<std::optional<SchedulerState>()> resume{};
  ProcessGroup* processes = nullptr;

  /// If set, sees all that is done so far: at the end, as soon as `interrupted`, and after each `interval`.
  /// That grows until the calls take no more than `most_share` of the time.
  std::function<void(SchedulerState& state, bool is_finished)> on_pause{};
  std::chrono::seconds interval{};
  double most_share = 1;
  std::function<bool()> interrupted = [] { return false; };
  /// Runs each stretch of sampling, together with the pause that ends it.
  std::function<void(const std::function<void()>&)> around = [](const auto& work) { work(); };
};

/// Owns the compiled scene, the device's copy of it, the film and the denoiser, and keeps of them what one
/// picture has in common with the next.
class Session {
 public:
  enum class Kind : uint8_t {
    kStill,   ///< one picture, so the scene's shapes are let go of once they are compiled
    kFrames,  ///< the frames of whatever moves
    kLive,    ///< any frame of an animation, with a request that may change
  };

  Session(Request request, Scene scene, Kind kind);

  /// For a live one. The request may differ in its picture, its effort and its studio, but not in how the
  /// model stands, and only if this allows it.
  void change(Request request);
  bool can_change_to(const Request& request) const;
  /// Until the next change, in place of those that the request gives. Also only for a live one.
  void use_settings(const RenderSettings& settings);

  const Request& request() const { return request_; }
  const RenderSettings& settings() const { return settings_; }
  PictureEncoder encoder() const;
  int frames() const { return frames_; }
  double fps() const { return fps_; }
  /// In the order of their ids.
  const std::vector<std::string>& part_names() const { return part_names_; }
  /// One for each view.
  std::vector<CameraMatrices> cameras(int frame);
  /// For a live one.
  OrbitFrame orbit_frame(int frame);

  /// Runs a script for these frames, and so reads any file that only one of them needs.
  void read_files_of(int first_frame, int last_frame);

  /// The request's main pass.
  Picture render(int frame, const RenderHooks& hooks = {});
  /// Some of the request's, in this order.
  std::vector<Picture> render(int frame, std::span<const Pass> passes, const RenderHooks& hooks = {});
  /// Gives nothing once `cancelled`, which any thread may call, is true. The session stays good.
  std::optional<Picture> render_unless(const std::function<bool()>& cancelled, int frame,
                                       const RenderHooks& hooks);
  /// Lets go of the denoiser, and so of its threads, until it is next needed.
  void rest() { denoiser_.reset(); }
  /// Of a film that a pause has shown.
  Picture postprocess(const Film& film, bool quickly = false);

  /// Good until another frame is asked for, or a change.
  PreparedScene& prepared_for(int frame);
  bool is_decoupled(int frame);

 private:
  /// What radiosity and the rasterisers make of the shapes depends on the camera, so a live session keeps
  /// that apart. It also keeps a scene with the studio's ground and one without, as the camera may dip under
  /// it.
  enum Slot : uint8_t { kUsual, kUnderGround, kForOneView, kSlots };

  StudioOptions studio_options(Size size);
  /// Stages each view of the sheet in turn.
  void for_each_view(const std::function<void(const SheetCell&)>& visit);
  std::vector<Picture> render_sheet(int frame, std::span<const Pass> passes, const ProgressSink& progress);
  std::vector<Picture> render_view(int frame, std::span<const Pass> passes, const RenderHooks& hooks);
  Picture render_picture(int frame, const RenderHooks& hooks);
  /// Once the sequence has been staged anew.
  void begin_sequence();
  Scene& staged(int frame);
  bool is_for_one_view() const;
  Film render_film(PreparedScene& prepared, const RenderHooks& hooks, std::optional<SchedulerState> so_far);
  void warn(const std::string& cause) const;

  Request request_;
  Kind kind_;
  bool from_course_, is_unlit_, is_scripted_, is_moving_, is_in_studio_;
  /// What the scene itself asks for.
  std::optional<Size> own_size_;
  std::vector<std::string> part_names_;
  EnvironmentMaps environment_maps_;

  std::optional<Sequence> sequence_;
  int frames_ = 1;
  double fps_ = 0;
  std::optional<Series> series_;
  RenderSettings settings_, pass_settings_;
  /// The latest, by its number; and what is kept of it.
  std::optional<std::pair<int, Scene>> staged_;
  Camera camera_;
  Transform to_model_;

  std::array<std::optional<PreparedScene>, kSlots> prepared_;
  /// Null after a change.
  PreparedScene* current_ = nullptr;
  int current_frame_ = 0;

  std::optional<Denoiser> denoiser_;
  DecoupledRenderer decoupled_;
};

/// Has `session` show the parts of `scene` that the request asks for: by a change if it can, and else as a
/// new live one.
void set_up_live(std::optional<Session>& session, const Scene& scene, Request request);

}  // namespace raywright
