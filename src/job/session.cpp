#include "job/session.h"

#include "base/give_up.h"
#include "compile/tessellate.h"
#include "io/part_choice.h"
#include "job/ignored_options.h"
#include "query/line_probe.h"
#include "query/surface_sampler.h"
#include "render/edge_lines.h"
#include "scene/contents.h"
#include "scene/inventory.h"
#include "scene/parts.h"

namespace raywright {
namespace {

ModelEdits edits_for(const Request& request) {
  ModelEdits edits = request.studio.edits;
  edits.numbers_parts = request.makes(Pass::kId) || request.draws_edges;
  return edits;
}

}  // namespace

Session::Session(Request request, Scene scene, Kind kind)
    : request_(std::move(request)),
      // The views of a sheet share one scene.
      kind_(kind == Kind::kStill && !request_.views.empty() ? Kind::kLive : kind),
      from_course_(scene.from_course),
      is_unlit_(is_wholly_unlit(*scene.root)),
      is_scripted_(scene.animation && is_lua_scene(request_.input)),
      is_moving_(kind == Kind::kFrames || (kind == Kind::kLive && scene.animation)),
      is_in_studio_(scene.wants_studio && is_dark(scene.environment)),
      own_size_(scene.size),
      // A part that is left out keeps its id, and may still be given a look.
      part_names_(scene.contents && !scene.contents->all_parts.empty() ? scene.contents->all_parts
                                                                       : raywright::part_names(*scene.root)) {
  check_consistent(request_);
  const Size size = size_for(request_, scene);
  for (const std::string& cause : ignored_picture_options(request_, scene)) warn(cause);
  const StudioOptions studio = studio_options(size);
  naming_file(request_.input.string(), [&] {
    sequence_.emplace(std::move(scene), studio, request_.motion, size.aspect(), is_moving_);
    begin_sequence();
  });
  if (const auto warning = sequence_->framing_warning(size)) warn(*warning);
  if (const auto warning = sequence_->lighting_warning(); warning && request_.makes(Pass::kPicture))
    warn(*warning);
  if (kind_ == Kind::kStill) sequence_.reset();
}

PictureEncoder Session::encoder() const {
  const bool is_unlit = is_unlit_ && !request_.studio.look.is_set() && request_.studio.edits.parts.empty();
  return {request_.background, from_course_    ? Tone::kLevels
                               : is_unlit      ? Tone::kClipped
                               : is_in_studio_ ? Tone::kStudio
                                               : Tone::kMapped};
}

bool Session::can_change_to(const Request& request) const {
  const StudioOptions &own = request_.studio, &other = request.studio;
  const auto fixed = [](const Request& one) {
    return std::tuple(one.studio.up, one.studio.rotation, one.studio.camera.has_value(), one.motion,
                      one.device, edits_for(one));
  };
  return fixed(request) == fixed(request_) &&
         (own.edits.parts.empty() || own.look.material == other.look.material);
}

void Session::change(Request request) {
  check_consistent(request);
  request_ = std::move(request);
  const Size size = size_for(request_, {.root = nullptr, .size = own_size_});
  sequence_->restage(studio_options(size), size.aspect());
  begin_sequence();
}

StudioOptions Session::studio_options(Size size) {
  StudioOptions studio = request_.studio;
  studio.edits = edits_for(request_);
  if (studio.edits != ModelEdits{}) studio.part_names = part_names_;
  studio.picture_height = size.height;
  studio.shows_environment = request_.background.kind == Background::Kind::kEnvironment;
  if (request_.background.kind == Background::Kind::kColor) studio.ground_color = request_.background.color;
  studio.has_true_lights = request_.raw;
  studio.surface_points = SurfaceSampler();
  studio.line_probe = line_probe_for;
  studio.mesher = [](const Shape& shape) { return Tessellator({}).mesh_of({&shape}); };
  studio.environment = environment_maps_.map_for(request_);
  if (!request_.views.empty()) studio.view = request_.views.front();
  return studio;
}

void Session::begin_sequence() {
  frames_ = sequence_->frames();
  fps_ = sequence_->fps();
  staged_.reset();
  const Scene& first = staged(0);
  if (kind_ != Kind::kStill) series_ = {sequence_->moves_shapes(), *first.camera};
  // Shapes that move are elsewhere in the next frame, so that has no light to lend them.
  const bool orbits = is_moving_ && request_.motion.turns && !series_->moves_shapes && request_.views.empty();
  pass_settings_ = pass_settings_for(request_, first);
  use_settings(settings_for(request_, first, orbits ? frames_ : 0));
}

void Session::use_settings(const RenderSettings& settings) {
  settings_ = settings;
  current_ = nullptr;
  prepared_[kForOneView].reset();
}

Scene& Session::staged(int frame) {
  if (!staged_ || staged_->first != frame) {
    camera_ = *staged_.emplace(frame, sequence_->frame(frame)).second.camera;
    to_model_ = sequence_->to_model(frame);
  }
  return staged_->second;
}

OrbitFrame Session::orbit_frame(int frame) {
  staged(frame);
  return sequence_->orbit_frame();
}

void Session::read_files_of(int first_frame, int last_frame) {
  naming_file(request_.input.string(), [&] {
    for (int frame = first_frame; is_scripted_ && frame <= last_frame; ++frame) sequence_->frame(frame);
  });
}

bool Session::is_for_one_view() const {
  return settings_.method == MethodKind::kRadiosity || is_raster(settings_.method);
}

PreparedScene& Session::prepared_for(int frame) {
  if (current_ != nullptr && frame == current_frame_) return *current_;
  current_ = nullptr;
  naming_file(request_.input.string(), [&] {
    const bool is_live = kind_ == Kind::kLive;
    std::optional<PreparedScene>& prepared =
        prepared_[is_for_one_view()                            ? kForOneView
                  : is_live && orbit_frame(frame).under_ground ? kUnderGround
                                                               : kUsual];
    Scene scene = staged(frame);
    if (!is_live) staged_.reset();
    if (prepared) {
      try {
        prepared->change_to(std::move(scene), settings_);
      } catch (...) {
        // It is half changed.
        prepared.reset();
        throw;
      }
    } else {
      prepared.emplace(
          std::move(scene), settings_, [this](const std::string& cause) { warn(cause); }, series_,
          request_.device != nullptr ? &request_.device() : nullptr);
    }
    current_ = &*prepared;
  });
  current_frame_ = frame;
  return *current_;
}

bool Session::is_decoupled(int frame) {
  if (!settings_.decoupled) return false;
  const RenderContext& context = prepared_for(frame).context();
  if (settings_.decoupled->is_forced) return can_decouple(context);
  const bool is_lone = !settings_.decoupled->draft && settings_.decoupled->neighbours() == 0;
  return suits_decoupling(context) && !(is_lone && has_fine_shapes(context.tracing.world));
}

void Session::for_each_view(const std::function<void(const SheetCell&)>& visit) {
  const RenderSettings whole = settings_;
  const std::vector<SheetCell> cells = lay_out_sheet(whole.size, request_.views);
  try {
    for (const SheetCell& cell : cells) {
      StudioOptions studio = studio_options(cell.size);
      studio.view = cell.view;
      for (const SheetCell& other : cells) studio.sheet.push_back({other.view, other.size.aspect()});
      sequence_->restage(std::move(studio), cell.size.aspect());
      staged_.reset();
      RenderSettings own = whole;
      own.size = cell.size;
      if (own.seconds) *own.seconds /= static_cast<double>(cells.size());
      // A backdrop goes behind the whole sheet, so that there are no seams.
      own.cut_out = own.cut_out || staged(0).backdrop;
      use_settings(own);
      visit(cell);
    }
  } catch (...) {
    use_settings(whole);
    throw;
  }
  use_settings(whole);
}

std::vector<CameraMatrices> Session::cameras(int frame) {
  std::vector<CameraMatrices> all;
  const auto add = [&](const SheetCell& cell) {
    if (sequence_) staged(frame);
    all.push_back(matrices_of(transformed(camera_, to_model_), cell.size, cell.corner));
  };
  naming_file(request_.input.string(),
              [&] { request_.views.empty() ? add({.size = settings_.size}) : for_each_view(add); });
  return all;
}

Picture Session::render(int frame, const RenderHooks& hooks) {
  return std::move(render(frame, std::array{request_.main_pass()}, hooks).front());
}

std::vector<Picture> Session::render(int frame, std::span<const Pass> passes, const RenderHooks& hooks) {
  return request_.views.empty() ? render_view(frame, passes, hooks)
                                : render_sheet(frame, passes, hooks.progress);
}

std::vector<Picture> Session::render_sheet(int frame, std::span<const Pass> passes,
                                           const ProgressSink& progress) {
  std::vector<Picture> sheets;
  for (const Pass pass : passes) sheets.push_back({Image<Rgba>(settings_.size), {}, pass});
  const double share = 1 / static_cast<double>(request_.views.size());
  double done = 0;
  std::optional<Backdrop> backdrop;
  for_each_view([&](const SheetCell& cell) {
    backdrop = staged(0).backdrop;
    const std::vector<Picture> views = render_view(frame, passes, {part_of(progress, done, done + share)});
    for (size_t i = 0; i < views.size(); ++i) paste(views[i], cell, sheets[i]);
    done += share;
  });
  for (Picture& sheet : sheets) {
    if (backdrop && !settings_.cut_out && sheet.pass == Pass::kPicture)
      lay_over(*backdrop, settings_.exposure, sheet);
  }
  return sheets;
}

std::vector<Picture> Session::render_view(int frame, std::span<const Pass> passes, const RenderHooks& hooks) {
  std::vector<Pass> others(passes.begin(), passes.end());
  std::erase(others, Pass::kPicture);
  std::vector<Picture> pictures;
  pass_settings_.size = settings_.size;
  if (!others.empty()) {
    PreparedScene& prepared = prepared_for(frame);
    pictures =
        prepared.render_passes(others, pass_settings_, sequence_ ? sequence_->to_model(frame) : to_model_);
  }
  if (const auto place = std::ranges::find(passes, Pass::kPicture); place != passes.end()) {
    Picture& picture =
        *pictures.insert(pictures.begin() + (place - passes.begin()), render_picture(frame, hooks));
    if (request_.draws_edges) draw_edge_lines(prepared_for(frame).context_for_rays(), picture);
  } else if (hooks.progress) {
    hooks.progress(1);
  }
  return pictures;
}

Picture Session::render_picture(int frame, const RenderHooks& hooks) {
  PreparedScene& prepared = prepared_for(frame);
  settings_.clean_guides = prepared.has_clean_guides();
  if (is_raster(settings_.method)) return postprocess(prepared.render(hooks.progress));
  std::optional<SchedulerState> so_far = hooks.resume ? hooks.resume() : std::nullopt;
  if (so_far || !is_decoupled(frame)) return postprocess(render_film(prepared, hooks, std::move(so_far)));
  Picture picture = decoupled_.render(
      frame, settings_, [&](int number) -> const RenderContext& { return prepared_for(number).context(); });
  if (hooks.progress) hooks.progress(1);
  return picture;
}

std::optional<Picture> Session::render_unless(const std::function<bool()>& cancelled, int frame,
                                              const RenderHooks& hooks) {
  // What is kept must not be left half made. A sheet is prepared view by view.
  if (!is_for_one_view() && request_.views.empty()) prepared_for(frame);
  std::optional<Picture> picture;
  try {
    unless_given_up(cancelled, [&] { picture = render(frame, hooks); });
  } catch (...) {
    use_settings(settings_);
    throw;
  }
  if (!picture) use_settings(settings_);
  return picture;
}

Film Session::render_film(PreparedScene& prepared, const RenderHooks& hooks,
                          std::optional<SchedulerState> so_far) {
  using Clock = std::chrono::steady_clock;
  const double share = prepared.share_of_integrator();
  Scheduler scheduler(prepared.context(), prepared.integrator(part_of(hooks.progress, 0, share)),
                      prepared.settings(), std::move(so_far));
  std::chrono::duration<double> wait = hooks.interval;
  const std::function<bool()> is_unwanted = give_up_test();
  for (bool is_finished = false; !is_finished;) {
    hooks.around([&] {
      const auto should_pause = [&, due = Clock::now() + wait] {
        return is_unwanted() || (hooks.on_pause && (hooks.interrupted() || Clock::now() > due));
      };
      is_finished = scheduler.run(part_of(hooks.progress, share, 1), should_pause, hooks.processes);
      stop_if_given_up();
      const Clock::time_point start = Clock::now();
      if (hooks.on_pause) hooks.on_pause(scheduler.state(), is_finished);
      wait = std::max<decltype(wait)>(hooks.interval, (Clock::now() - start) / hooks.most_share);
    });
  }
  return std::move(scheduler.state().film);
}

Picture Session::postprocess(const Film& film, bool quickly) {
  RenderSettings settings = settings_;
  if (settings.denoise && quickly) settings.denoise = DenoiseQuality::kFast;
  if (settings.denoise && !denoiser_) denoiser_.emplace(/*prefers_gpu=*/request_.device != nullptr);
  return raywright::postprocess(film, settings, denoiser_ ? &*denoiser_ : nullptr);
}

void Session::warn(const std::string& cause) const {
  request_.load.warn(request_.input.string() + ": " + cause);
}

void set_up_live(std::optional<Session>& session, const Scene& scene, Request request) {
  const auto choice = [](const Request& own) { return std::tie(own.load.objects, own.load.hidden); };
  if (session && session->can_change_to(request) && choice(session->request()) == choice(request))
    return session->change(std::move(request));
  Scene shown = choose_parts(scene, {.objects = request.load.objects, .hidden = request.load.hidden},
                             request.input.string());
  session.emplace(std::move(request), std::move(shown), Session::Kind::kLive);
}

}  // namespace raywright
