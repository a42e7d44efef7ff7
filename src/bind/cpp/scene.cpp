#include "raywright/scene.h"

#include <fmt/core.h>

#include "base/parallel.h"
#include "bind/cpp/inside.h"
#include "io/load.h"
#include "scene/animation.h"
#include "scene/extent.h"

namespace rw {

std::string_view version() {
  return RAYWRIGHT_VERSION;
}

void check_range(std::string_view name, double value, double least, double most) {
  if (!(value >= least && value <= most))
    throw Error(fmt::format("{} must be from {} to {}, not {}", name, least, most, value));
}

Scene::Scene(const std::filesystem::path& file, const LoadOptions& options) {
  core::Request request{.load = {.readable_folders = options.readable_folders,
                                 .objects = options.objects,
                                 .camera = options.camera,
                                 .animation = options.animation,
                                 .print = options.print}};
  const OptionSetter set(request);
  set("plate", "plate", options.plate);
  set("script-seconds", "script_seconds", options.script_seconds);
  core::LoadOptions& load = request.load;
  if (options.warn) load.warn = options.warn;
  core::Scene scene = with_public_errors([&] { return core::load_scene(file, load); });
  auto source = std::make_shared<Data::Source>();
  source->file = file;
  source->warn = load.warn;
  source->animation = std::move(scene.animation);
  data_ = std::make_shared<Data>(Data{std::move(source), std::move(scene)});
}

Bounds Scene::bounds() const {
  const core::Bounds3d box = core::BoundsCache().of(*data_->still.root);
  return box.empty() ? Bounds{} : Bounds{to_public(box.lower), to_public(box.upper)};
}

double Scene::seconds() const {
  return data_->source->animation ? data_->source->animation->seconds : 0;
}

Scene Scene::at(double time) const {
  check_range("the time", time, 0, seconds());
  Scene moment = *this;
  Data::Source& source = *data_->source;
  if (!source.animation) return moment;
  core::Scene still;
  const std::lock_guard lock(source.animating);
  // While it holds the lock, this thread must not take on another run of a caller's parallel loop.
  core::in_isolation([&] { still = with_public_errors([&] { return source.animation->scene_at(time); }); });
  still.animation.reset();
  moment.data_ = std::make_shared<Data>(Data{data_->source, std::move(still)});
  return moment;
}

}  // namespace rw
