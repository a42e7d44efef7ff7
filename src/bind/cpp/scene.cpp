#include "raywright/scene.h"

#include <fmt/core.h>

#include "bind/cpp/inside.h"
#include "job/input.h"
#include "scene/animation.h"
#include "scene/extent.h"
#include "scene/parts.h"

namespace rw {
namespace {

std::shared_ptr<const Scene::Data> load(core::Request request, const LoadOptions& options) {
  request.load = {.readable_folders = options.readable_folders,
                  .objects = options.objects,
                  .hidden = options.hidden,
                  .camera = options.camera,
                  .animation = options.animation,
                  .variant = options.variant,
                  .parameters = options.parameters,
                  .print = options.print};
  const OptionSetter set(request);
  set("plate", "plate", options.plate);
  set("script-seconds", "script_seconds", options.script_seconds);
  if (options.warn) request.load.warn = options.warn;
  core::Scene scene = with_public_errors([&] { return std::move(core::load_scenes(request).front()); });
  auto source = std::make_shared<Scene::Data::Source>();
  source->file = request.input;
  source->warn = request.load.warn;
  if (scene.animation) source->animation = core::thread_safe(*std::exchange(scene.animation, nullptr));
  return std::make_shared<Scene::Data>(Scene::Data{std::move(source), std::move(scene)});
}

}  // namespace

std::string_view version() {
  return RAYWRIGHT_VERSION;
}

void check_range(std::string_view name, double value, double least, double most) {
  if (!(value >= least && value <= most))
    throw Error(fmt::format("{} must be from {} to {}, not {}", name, least, most, value));
}

Scene::Scene(const std::filesystem::path& file, const LoadOptions& options)
    : data_(load({.input = file}, options)) {}

Scene::Scene(const std::vector<std::filesystem::path>& files, Layout layout, const LoadOptions& options) {
  if (files.empty()) throw Error("there are no files to put together");
  data_ = load(
      {.input = files.front(),
       .gathering = layout == Layout::kArranged ? core::Gathering::kArranged : core::Gathering::kCombined,
       .companions = {files.begin() + 1, files.end()}},
      options);
}

std::vector<std::string> Scene::parts() const {
  return core::part_names(*data_->still.root);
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
  const Data::Source& source = *data_->source;
  if (!source.animation) return moment;
  core::Scene still = with_public_errors([&] { return source.animation->scene_at(time); });
  still.animation.reset();
  moment.data_ = std::make_shared<Data>(Data{data_->source, std::move(still)});
  return moment;
}

}  // namespace rw
