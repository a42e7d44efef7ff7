// What a user asks to have rendered. What is left unset, the quality or the scene decides.
#pragma once

#include <filesystem>
#include <optional>

#include "io/load.h"
#include "render/settings.h"
#include "scene/sky.h"
#include "studio/gathering.h"
#include "studio/sequence.h"

namespace raywright {

class Device;

enum class Quality : uint8_t { kDraft, kGood, kFinal };

/// Whether to decouple shading from visibility. See render/decoupled/decoupled.h.
enum class Decoupled : uint8_t { kAuto, kOn, kOff };

struct Background {
  enum class Kind : uint8_t {
    kOwn,          ///< the studio's backdrop
    kEnvironment,  ///< whatever lights the scene
    kTransparent,
    kColor,  ///< laid in after tone mapping
  };

  Kind kind = Kind::kOwn;
  Color color{};
};

struct Request {
  std::filesystem::path input{};
  /// If set, the companions are in the picture too.
  std::optional<Gathering> gathering{};
  std::vector<std::filesystem::path> companions{};
  std::optional<Size> size{};
  std::optional<MethodKind> method{};
  Quality quality = Quality::kGood;
  bool is_thumbnail = false;
  std::optional<int> samples{};
  std::optional<double> seconds{};
  std::optional<int> bounces{};
  bool raw = false;
  bool denoises = true;
  Decoupled decoupled = Decoupled::kAuto;
  uint32_t seed = 0;
  /// With none, the picture.
  std::vector<Pass> wanted_passes{};
  /// For a sheet of them.
  std::vector<ViewAngles> views{};
  bool draws_edges = false;
  /// For radiosity.
  std::optional<size_t> patches{};
  bool shows_patches = false;
  /// For a wireframe.
  bool hidden_lines = false;
  /// In stops.
  double exposure = 0;
  size_t patch_cap = kDefaultPatchCap;
  /// Gives the GPU to render on, such as cuda_device. Null is the CPU.
  Device& (*device)() = nullptr;
  Background background{};
  std::optional<std::filesystem::path> environment{};
  /// Lights with a Sky, in place of the studio's lighting. A `sun` does so too.
  bool has_sky = false;
  std::optional<ViewAngles> sun{};
  StudioOptions studio{};
  MotionOptions motion{};
  LoadOptions load{};

  std::vector<Pass> passes() const {
    return wanted_passes.empty() ? std::vector{Pass::kPicture} : wanted_passes;
  }
  bool makes(Pass pass) const { return std::ranges::count(passes(), pass) > 0; }
  /// The one that decides how the scene is prepared.
  Pass main_pass() const { return makes(Pass::kPicture) ? Pass::kPicture : wanted_passes.front(); }
};

/// Throws if two of its options contradict each other.
void check_consistent(const Request& request);

inline constexpr Size kDefaultSize{1280, 720};
/// The film takes about 100 bytes a pixel.
inline constexpr int kMaxSide = 16383;
inline constexpr size_t kMaxPixels = size_t{1} << 27;
inline constexpr int kMaxThreads = 4096;

MethodKind method_for(const Request& request, const Scene& scene);

/// Throws if it is past the limits.
Size size_for(const Request& request, const Scene& scene);

/// Decides all that the request leaves open. `orbit_frames` is the number of frames, if the scene is one of a
/// turn in which only the camera and the lights move.
RenderSettings settings_for(const Request& request, const Scene& scene, int orbit_frames = 0);

/// For its passes other than the picture.
RenderSettings pass_settings_for(const Request& request, const Scene& scene);

}  // namespace raywright
