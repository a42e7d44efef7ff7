#include "job/layers.h"

namespace raywright {

Layers render_layers(Session& session, int frame, const ProgressSink& progress) {
  std::vector<CameraMatrices> cameras = session.cameras(frame);
  return {session.render(frame, session.request().passes(), {progress}), session.encoder(),
          session.part_names(), std::move(cameras)};
}

std::string encode_for(const std::filesystem::path& file, const PictureEncoder& encoder,
                       std::span<const Picture> pictures) {
  const ImageFormat format = image_format_for(file);
  return naming_file(file.string(), [&] {
    encoder.check(pictures.front().subject.size, format);
    return encoder.encode(pictures, format);
  });
}

}  // namespace raywright
