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
  const auto& [background, pass, tone] = data_->encoder;
  return channels_of<uint8_t>(core::finish_for_display(data_->picture, background, pass, tone));
}

std::vector<float> Picture::linear() const {
  return channels_of<float>(core::finish_linear(data_->picture, data_->encoder.background));
}

void Picture::save(const std::filesystem::path& file) const {
  with_public_errors([&] {
    const core::ImageFormat format = core::image_format_for(file);
    core::write_file(file, core::naming_file(file.string(), [&] {
                       data_->encoder.check(data_->picture.subject.size, format);
                       return data_->encoder.encode(data_->picture, format);
                     }));
  });
}

Picture render(const Scene& scene, const RenderOptions& options) {
  const core::Request request = request_for(scene, options);
  std::optional<Picture> picture;
  with_session(request, seen_with(options, scene.data().still), core::Session::Kind::kStill, options,
               [&](core::Session& session) { picture = render_frame(session, 0, options.progress); });
  return *picture;
}

bool has_denoiser() {
  return core::denoiser_available();
}

}  // namespace rw
