#include "render/denoise.h"

#ifdef RAYWRIGHT_HAS_OIDN
#include <OpenImageDenoise/oidn.hpp>
#endif

#include <array>

#include "base/error.h"
#include "base/give_up.h"
#include "base/parallel.h"

namespace raywright {

#ifdef RAYWRIGHT_HAS_OIDN

namespace {

oidn::Quality to_oidn(DenoiseQuality quality) {
  if (quality == DenoiseQuality::kHigh) return oidn::Quality::High;
  return quality == DenoiseQuality::kFast ? oidn::Quality::Fast : oidn::Quality::Balanced;
}

/// The network takes what lies beyond a picture for black, and tints its corners. A mirrored border keeps
/// that out of sight.
constexpr int kDenoiseBorder = 8;

Image<Color> with_border(const Image<Color>& image) {
  const auto mirrored = [](int place, int count) {
    return std::clamp(std::min(std::abs(place - kDenoiseBorder), 2 * (count - 1) - (place - kDenoiseBorder)),
                      0, count - 1);
  };
  Image<Color> larger({image.size.width + 2 * kDenoiseBorder, image.size.height + 2 * kDenoiseBorder});
  parallel_for(larger.size.height, 32, [&](size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < larger.size.width; ++x)
      larger.at(x, y) = image.at(mirrored(x, image.size.width), mirrored(y, image.size.height));
  });
  return larger;
}

void throw_if_failed(oidn::DeviceRef& device) {
  const char* message = nullptr;
  const oidn::Error error = device.getError(message);
  if (error != oidn::Error::None && error != oidn::Error::Cancelled)
    throw Error(std::string("the denoiser failed: ") + message);
}

}  // namespace

struct Denoiser::Network {
  oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::CPU);
  oidn::FilterRef filter;
  std::function<bool()> give_up;
};

bool denoiser_available() {
  return oidn::isCPUDeviceSupported();
}

Denoiser::Denoiser() : network_(std::make_unique<Network>()) {
  oidn::DeviceRef& device = network_->device;
  oidn::FilterRef& filter = network_->filter;
  throw_if_failed(device);
  device.set("numThreads", thread_count());
  device.set("setAffinity", false);  // The threads are shared with the renderer.
  device.commit();
  throw_if_failed(device);
  filter = device.newFilter("RT");
  filter.set("hdr", true);
  filter.set("inputScale", 1.0F);  // Automatic exposure would make an animation flicker.
  filter.setProgressMonitorFunction(
      [](void* network, double /*done*/) { return !static_cast<Network*>(network)->give_up(); },
      network_.get());
  throw_if_failed(device);
}

void Denoiser::denoise(Image<Color>& color, const Image<Color>& albedo, const Image<Color>& normal,
                       DenoiseQuality quality, bool clean_guides) {
  oidn::FilterRef& filter = network_->filter;
  std::array images{with_border(color), with_border(albedo), with_border(normal)};
  const auto attach = [&](const char* name, Image<Color>& image) {
    filter.setImage(name, image.pixels.data(), oidn::Format::Float3, image.size.width, image.size.height);
  };
  attach("color", images[0]);
  attach("albedo", images[1]);
  attach("normal", images[2]);
  attach("output", images[0]);
  // Smaller tiles take longer, as they overlap. A large picture's film needs as much as this anyway.
  constexpr size_t kLeastMegabytes = 256, kBytesPerPixel = 128;
  filter.set("maxMemoryMB",
             static_cast<int>(std::max(kLeastMegabytes, color.size.area() * kBytesPerPixel >> 20)));
  filter.set("cleanAux", clean_guides);
  filter.set("quality", to_oidn(quality));
  filter.commit();
  network_->give_up = give_up_test();
  filter.execute();
  stop_if_given_up();
  throw_if_failed(network_->device);
  for (int y = 0; y < color.size.height; ++y)
    std::copy_n(&images[0].at(kDenoiseBorder, y + kDenoiseBorder), color.size.width, &color.at(0, y));
}

#else

struct Denoiser::Network {};

bool denoiser_available() {
  return false;
}

Denoiser::Denoiser() {
  throw Error("this build lacks Open Image Denoise");
}

void Denoiser::denoise(Image<Color>& /*color*/, const Image<Color>& /*albedo*/,
                       const Image<Color>& /*normal*/, DenoiseQuality /*quality*/, bool /*clean_guides*/) {}

#endif

Denoiser::~Denoiser() = default;

}  // namespace raywright
