#include "job/ignored_options.h"

#include <fmt/format.h>

#include "render/integrators/raster/rasterise.h"
#include "scene/inventory.h"

namespace raywright {
namespace {

struct OptionRule {
  std::string_view option;
  bool is_ignored;
  std::string_view reason;
};

std::vector<std::string> warnings_of(std::initializer_list<OptionRule> rules) {
  std::vector<std::string> warnings;
  for (const auto& [option, is_ignored, reason] : rules) {
    if (is_ignored) warnings.push_back(has_no_effect(option, reason));
  }
  return warnings;
}

bool is_of_format(const Output& output, const std::string& extension) {
  const Output wanted = Output::at("output" + extension, false);
  const bool is_video = wanted.kind == Output::Kind::kVideo;
  return is_video == (output.kind == Output::Kind::kVideo) &&
         (is_video ? wanted.video == output.video : wanted.format == output.format);
}

}  // namespace

std::vector<std::string> ignored_picture_options(const Request& request, const Scene& scene) {
  using enum MethodKind;
  const StudioOptions& studio = request.studio;
  const MethodKind method = method_for(request, scene);
  const bool is_pass = !request.makes(Pass::kPicture),
             is_sampled_once = std::ranges::all_of(request.passes(), is_point_sampled);
  const bool is_wireframe = method == kWireframe && !is_pass;
  const bool shows_environment =
      !scene.wants_studio || request.background.kind == Background::Kind::kEnvironment;
  const bool is_unlit = is_pass || (is_wireframe && !shows_environment);
  const bool has_environment = scene.wants_studio || !is_dark(scene.environment) || studio.lighting ||
                               request.environment || request.has_sky || request.sun;
  const bool is_colorless = is_pass && !request.makes(Pass::kAlbedo);
  const std::string_view unlit = is_pass ? "a pass shows no light" : "a wireframe shows no light";
  constexpr std::string_view kColorless = "this pass shows no materials";
  constexpr std::string_view kOneDepth = "this pass is taken once, at the centre of each pixel";
  const std::string most_samples = fmt::format("--spp above {}", kMostRasterSamples);
  return warnings_of({
      {"--no-ground", !studio.ground && !scene.wants_studio,
       "only a model or an rw.studio is given a ground, and any floor here is one of the scene's own shapes"},
      {"--camera",
       request.load.camera && scene.camera && (studio.view || studio.from || !request.views.empty()),
       studio.from ? "--from replaces it" : "--view replaces it"},
      {"--finish", studio.edits.finish.kind && is_pass, unlit},
      {"--roughness", studio.edits.finish.roughness && is_pass, unlit},
      {"--layers", studio.edits.layer_height && is_pass && !request.makes(Pass::kNormal),
       "they only bend normals"},
      {"--environment-rotate", studio.environment_rotation != 0 && (is_unlit || !has_environment),
       is_unlit ? unlit : "the scene has no environment"},
      {"--material", studio.look.material && is_colorless, kColorless},
      {"--color", studio.look.color && is_colorless, kColorless},
      {"--part", !studio.edits.parts.empty() && is_colorless, kColorless},
      {"--edges", request.draws_edges && is_pass, "lines are drawn only on the picture"},
      {"--sun", request.sun && (is_unlit || request.environment),
       is_unlit ? unlit : "--environment replaces it"},
      {"--lighting", (studio.lighting || request.has_sky) && (is_unlit || request.environment),
       is_unlit ? unlit : "--environment replaces it"},
      {"--environment", request.environment && is_unlit, unlit},
      {"--background environment", request.background.kind == Background::Kind::kEnvironment && is_pass,
       unlit},
      {"--exposure", request.exposure != 0 && is_pass, unlit},
      {"--bounces", request.bounces && (is_pass || method >= kRaycast),
       is_pass ? unlit : "this method shades only the nearest surface"},
      {"--method", is_pass && (method == kLight || method == kPhoton || method == kRadiosity), unlit},
      {"--hidden-lines", request.hidden_lines && !is_wireframe,
       "it is for a picture made with --method wireframe"},
      {"--spp", request.samples > 1 && is_sampled_once, kOneDepth},
      {most_samples, request.samples > kMostRasterSamples && is_raster(method) && !is_sampled_once,
       "this method takes no more"},
      {"--time", request.seconds && (is_pass || is_raster(method)),
       is_pass ? "a pass takes a set number of samples" : "this method draws the picture once"},
      {"--decoupled on", request.decoupled == Decoupled::kOn && !settings_for(request, scene).decoupled,
       "it is for a path-traced picture on the CPU, with no --spp, --time, --no-denoise or --raw"},
      {"--seed", request.seed != 0 && (is_sampled_once || is_raster(method)), "this picture has no noise"},
      {"motion blur",
       !blurs_motion(method) && (request.motion.shutter > 0 ||
                                 (scene.camera && scene.camera->motion.moves()) || has_motion(*scene.root)),
       "this method shows the moment at which the shutter opens"},
      {"the camera's aperture",
       (studio.f_number || (scene.camera && scene.camera->aperture > 0 && !studio.view)) && is_raster(method),
       "this method has no depth of field"},
  });
}

std::vector<std::string> ignored_output_options(const Job& job, const Scene& scene, const Output& output,
                                                bool moving) {
  const MotionOptions& motion = job.request.motion;
  const bool moves = motion.any() || scene.animation;
  const bool plays_animation = scene.animation && !motion.turns && !motion.explodes;
  const std::string_view still = moves ? "the output is one picture" : "nothing in it moves";
  constexpr std::string_view kStream = "what goes to a pipe is not kept";
  return warnings_of({
      {"--format", job.extension && !is_of_format(output, *job.extension),
       output.kind == Output::Kind::kPrinted ? "standard output takes one picture"
                                             : "the name that -o gives has a format of its own"},
      {"--skip-existing", job.skips_existing && output.is_stream(), kStream},
      {"--resume", job.resumes && output.is_stream(), kStream},
      {"--frames", motion.frames && !(moving && moves), still},
      {"--shutter", motion.shutter > 0 && !(moving && moves), still},
      {"--frame-range", job.frame_range && !moves, still},
      {"--fps",
       motion.fps && output.kind != Output::Kind::kVideo && !(moving && plays_animation && !motion.frames),
       moving && moves ? "only a video has a speed, and the number of frames is set" : still},
      {"--background transparent",
       job.request.background.kind == Background::Kind::kTransparent && output.format == ImageFormat::kPfm,
       "a PFM has no alpha, so the background is black; an EXR has"},
  });
}

}  // namespace raywright
