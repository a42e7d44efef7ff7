#include "raywright/render.h"

#include <cstring>

#include "base/file.h"
#include "bind/cpp/session.h"

namespace rw {

namespace {

template <typename Channel, typename Pixel>
std::vector<Channel> channels_of(const core::Image<Pixel>& image) {
  static_assert(sizeof(Pixel) == 4 * sizeof(Channel));
  std::vector<Channel> channels(4 * image.pixels.size());
  std::memcpy(channels.data(), image.pixels.data(), image.pixels.size() * sizeof(Pixel));
  return channels;
}

}  // namespace

Size Picture::size() const {
  return {data_->picture.subject.size.width, data_->picture.subject.size.height};
}

std::vector<uint8_t> Picture::srgb() const {
  return channels_of<uint8_t>(data_->run->encoder.for_display(data_->picture));
}

std::vector<float> Picture::linear() const {
  return channels_of<float>(data_->run->encoder.linear(data_->picture));
}

Picture Picture::layer(Pass pass) const {
  const std::vector<core::Picture>& layers = data_->run->pictures;
  const auto found = std::ranges::find(layers, static_cast<core::Pass>(pass), &core::Picture::pass);
  if (found == layers.end()) throw Error("that pass was not rendered; add it to RenderOptions::more_passes");
  return Picture(std::make_shared<Data>(Data{data_->run, *found}));
}

const std::vector<std::string>& Picture::parts() const {
  return data_->run->parts;
}

std::vector<CameraMatrices> Picture::cameras() const {
  std::vector<CameraMatrices> cameras;
  for (const auto& [intrinsics, world_to_camera, is_orthographic] : data_->run->cameras)
    cameras.push_back({intrinsics, world_to_camera, is_orthographic});
  return cameras;
}

void Picture::save(const std::filesystem::path& file) const {
  with_public_errors([&] {
    core::write_file(file, core::encode_for(file, data_->run->encoder, {&data_->picture, 1}));
  });
}

Picture render(const Scene& scene, const RenderOptions& options) {
  const core::Request request = request_for(scene, options);
  std::optional<Picture> picture;
  with_session(request, scene.data().still, core::Session::Kind::kStill, options,
               [&](core::Session& session) { picture = render_frame(session, 0, options.progress); });
  return *picture;
}

bool has_denoiser() {
  return core::denoiser_available();
}

}  // namespace rw
