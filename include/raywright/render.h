// Pictures of scenes. The options and their defaults are those of `raywright render`.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "raywright/scene.h"

namespace rw {

enum class Method { kPath, kLight, kPhoton, kRadiosity, kWhitted, kRaycast, kZBuffer, kScanline, kWireframe };
enum class Quality { kDraft, kGood, kFinal };
/// All but the first are facts about the first surface that the camera sees.
enum class Pass { kPicture, kAlbedo, kNormal, kDepth, kMask, kId, kPosition };
/// The second is an NVIDIA GPU, which has the methods kPath, kWhitted and kRaycast, and no other pass.
enum class Device { kCpu, kCuda };

enum class Axis { kX, kY, kZ };
enum class Finish { kMatte, kSatin, kGloss, kSilk };

enum class Background {
  kDefault,      ///< a scene's own, or the studio's backdrop
  kEnvironment,  ///< whatever lights the scene
  kTransparent,  ///< the shadow stays
};

/// In pixels.
struct Size {
  int width = 0, height = 0;

  bool operator==(const Size&) const = default;
};

/// From where a camera that frames the whole subject looks, in degrees: {0, 0} is the front, {90, 0} the
/// right and {0, 90} the top.
struct View {
  double azimuth = 0, elevation = 0;
};

struct Camera {
  Vector from, to;
  /// By default, the scene's upward axis.
  std::optional<Vector> up{};
  /// The full vertical angle, in degrees.
  double fov = 30;
};

/// As OpenCV has them, in rows and in the scene's own coordinates.
struct CameraMatrices {
  std::array<std::array<double, 3>, 3> intrinsics;
  std::array<std::array<double, 4>, 4> world_to_camera;
  /// If so, the intrinsics multiply (x, y, 1), and not (x, y, z).
  bool orthographic;
};

/// What is left unset, the scene or the quality decides.
struct RenderOptions {
  /// By default the scene's own, else 1280 by 720.
  std::optional<Size> size{};
  /// By default path tracing, or Whitted's method for a course scene.
  std::optional<Method> method{};
  Pass pass = Pass::kPicture;

  Quality quality = Quality::kGood;
  /// For every pixel.
  std::optional<int> samples{};
  /// Sample for about this long.
  std::optional<double> seconds{};
  /// How often light may scatter; 1 is direct light only.
  std::optional<int> bounces{};
  /// The plain estimate: a box filter, no denoising and no bias.
  bool raw = false;
  /// Unless `seconds` is set, the same seed gives the same pixels on any number of threads.
  uint32_t seed = 0;

  /// In place of the scene's own camera, or the studio's.
  std::optional<std::variant<View, Camera>> camera{};
  /// Above 1, closer in.
  double zoom = 1;
  /// By default z for STL, 3MF and STEP, else y.
  std::optional<Axis> up{};
  /// A preset's name, such as "steel". Like `color`, it replaces the file's own materials.
  std::optional<std::string> material{};
  std::optional<Color> color{};
  /// What to light with, in place of the studio's lights: built-in surroundings by name, or a panorama.
  std::optional<std::string> lighting{};
  std::optional<std::filesystem::path> environment{};
  bool ground = true;
  /// A colour is laid in after tone mapping, so it comes out exactly.
  std::variant<Background, Color> background = Background::kDefault;
  /// In stops.
  double exposure = 0;

  /// 0 for one a core. Any other number also limits the rest of the process's use of oneTBB meanwhile.
  int threads = 0;
  /// Hears the share of the work that is done, from 0 to 1, from one thread at a time. To give up, it may
  /// throw; render then throws the same.
  std::function<void(double done)> progress{};

  /// A GPU takes one render at a time. If it cannot be had, that is an error.
  Device device = Device::kCpu;

  /// Besides `pass`, from the same run. Picture::layer gives them.
  std::vector<Pass> more_passes{};
  /// Each is a pattern of parts and their look, as in "lid*=glass" or "body=matte,#e8641b". The later wins.
  std::vector<std::string> parts{};
  /// These two change every surface, and keep its colours.
  std::optional<Finish> finish{};
  std::optional<double> roughness{};
  /// The height of a 3D print's layers, in the scene's units.
  std::optional<double> layers{};
  /// Lines on outlines, creases, and the borders of parts and CAD faces.
  bool edges = false;
  /// What to cut away, as in "z", "-x" or "y=2.5".
  std::optional<std::string> section{};
  /// A sheet of these, at one scale, in place of `camera`.
  std::vector<View> views{};
  bool orthographic = false;
  /// The full vertical angle, in degrees.
  std::optional<double> fov{};
  /// Depth of field, as an f-number.
  std::optional<double> aperture{};
  /// Lights with a physical sky, whose sun stands there.
  std::optional<View> sun{};
  /// In degrees, anticlockwise from above.
  double environment_rotation = 0;
  /// A floor that shows: a preset's name, a colour or both, as in `parts`.
  std::optional<std::string> floor{};
};

/// Its pixels run in rows, the top one first, with four numbers each: red, green, blue and alpha.
class RAYWRIGHT_API Picture {
 public:
  struct Data;
  /// For the library's own use.
  explicit Picture(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  Picture(const Picture&) = default;
  Picture& operator=(const Picture&) = default;
  ~Picture() = default;

  Size size() const;

  /// As in a PNG file: tone-mapped, sRGB-encoded, and not multiplied by alpha.
  std::vector<uint8_t> srgb() const;
  /// As in an EXR file: radiance times the exposure, or a pass's values, multiplied by alpha.
  std::vector<float> linear() const;

  /// Another pass of the same run. Throws Error if it was not asked for.
  Picture layer(Pass pass) const;
  /// Their names. In the pass kId they count from 1.
  const std::vector<std::string>& parts() const;
  /// One for each view.
  std::vector<CameraMatrices> cameras() const;

  /// As .png, .jpg, .webp, .exr or .pfm. It makes missing folders, and writes the file whole or not at all.
  /// Throws Error.
  void save(const std::filesystem::path& file) const;

 private:
  std::shared_ptr<const Data> data_;
};

/// A model gets a studio built around it. Throws Error, also for an option that is out of range.
RAYWRIGHT_API Picture render(const Scene& scene, const RenderOptions& options = {});

/// Whether Open Image Denoise is here and runs on this processor. If not, pictures take more samples.
RAYWRIGHT_API bool has_denoiser();

}  // namespace rw
