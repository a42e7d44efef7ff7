#include "render/denoise.h"

#ifdef RAYWRIGHT_HAS_OIDN
#include <OpenImageDenoise/oidn.hpp>
#endif

#include "base/error.h"
#include "base/parallel.h"

namespace raywright {

#ifdef RAYWRIGHT_HAS_OIDN

namespace {

oidn::Quality to_oidn(DenoiseQuality quality) {
  if (quality == DenoiseQuality::kHigh) return oidn::Quality::High;
  return quality == DenoiseQuality::kFast ? oidn::Quality::Fast : oidn::Quality::Balanced;
}

void throw_if_failed(oidn::DeviceRef& device) {
  const char* message = nullptr;
  if (device.getError(message) != oidn::Error::None)
    throw Error(std::string("the denoiser failed: ") + message);
}

}  // namespace

struct Denoiser::Network {
  oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::CPU);
  oidn::FilterRef filter;
};

bool denoiser_available() {
  return oidn::isCPUDeviceSupported();
}

Denoiser::Denoiser() : network_(std::make_unique<Network>()) {
  auto& [device, filter] = *network_;
  throw_if_failed(device);
  device.set("numThreads", thread_count());
  device.set("setAffinity", false);  // The threads are shared with the renderer.
  device.commit();
  throw_if_failed(device);
  filter = device.newFilter("RT");
  filter.set("hdr", true);
  filter.set("inputScale", 1.0F);  // Automatic exposure would make an animation flicker.
  throw_if_failed(device);
}

void Denoiser::denoise(Image<Color>& color, const Image<Color>& albedo, const Image<Color>& normal,
                       DenoiseQuality quality, bool clean_guides) {
  oidn::FilterRef& filter = network_->filter;
  const auto attach = [&](const char* name, const Image<Color>& image) {
    // The library has one call for inputs and output, and writes only to the latter.
    filter.setImage(name, const_cast<Color*>(image.pixels.data()), oidn::Format::Float3, image.size.width,
                    image.size.height);
  };
  attach("color", color);
  attach("albedo", albedo);
  attach("normal", normal);
  attach("output", color);
  filter.set("cleanAux", clean_guides);
  filter.set("quality", to_oidn(quality));
  filter.commit();
  filter.execute();
  throw_if_failed(network_->device);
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
