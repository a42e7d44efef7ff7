#include "render/denoise.h"

#ifdef RAYWRIGHT_HAS_OIDN
#include <OpenImageDenoise/oidn.hpp>
#endif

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

Size with_border(Size size) {
  return {size.width + 2 * kDenoiseBorder, size.height + 2 * kDenoiseBorder};
}

void copy_with_border(const Image<Color>& image, Color* to) {
  const auto mirrored = [](int place, int count) {
    return std::clamp(std::min(std::abs(place - kDenoiseBorder), 2 * (count - 1) - (place - kDenoiseBorder)),
                      0, count - 1);
  };
  const Size larger = with_border(image.size);
  parallel_for(larger.height, 32, [&](size_t row) {
    const int y = mirrored(static_cast<int>(row), image.size.height);
    for (int x = 0; x < larger.width; ++x)
      to[row * larger.width + x] = image.at(mirrored(x, image.size.width), y);
  });
}

void throw_if_failed(oidn::DeviceRef& device) {
  const char* message = nullptr;
  const oidn::Error error = device.getError(message);
  if (error != oidn::Error::None && error != oidn::Error::Cancelled)
    throw Error(std::string("the denoiser failed: ") + message);
}

}  // namespace

struct Denoiser::Network {
  explicit Network(bool on_gpu);
  void denoise(Image<Color>& color, const Image<Color>& albedo, const Image<Color>& normal,
               DenoiseQuality quality, bool clean_guides);

  bool is_on_gpu;
  oidn::DeviceRef device =
      is_on_gpu ? oidn::newCUDADevice(0, nullptr) : oidn::newDevice(oidn::DeviceType::CPU);
  oidn::FilterRef filter;
  std::function<bool()> give_up;
};

bool denoiser_available() {
  return oidn::isCPUDeviceSupported();
}

Denoiser::Denoiser(bool prefers_gpu) {
  if (!prefers_gpu || !oidn::isCUDADeviceSupported(0)) network_ = std::make_unique<Network>(/*on_gpu=*/false);
}

void Denoiser::denoise(Image<Color>& color, const Image<Color>& albedo, const Image<Color>& normal,
                       DenoiseQuality quality, bool clean_guides) {
  try {
    if (!network_) network_ = std::make_unique<Network>(/*on_gpu=*/true);
    network_->denoise(color, albedo, normal, quality, clean_guides);
  } catch (const Error&) {
    if (network_ && !network_->is_on_gpu) throw;
    // The render may have left the GPU too little memory, and must not be lost for that.
    network_ = std::make_unique<Network>(/*on_gpu=*/false);
    network_->denoise(color, albedo, normal, quality, clean_guides);
  }
}

Denoiser::Network::Network(bool on_gpu) : is_on_gpu(on_gpu) {
  throw_if_failed(device);
  if (!is_on_gpu) {
    device.set("numThreads", thread_count());
    device.set("setAffinity", false);  // The threads are shared with the renderer.
  }
  device.commit();
  throw_if_failed(device);
  filter = device.newFilter("RT");
  filter.set("hdr", true);
  filter.set("inputScale", 1.0F);  // Automatic exposure would make an animation flicker.
  filter.setProgressMonitorFunction(
      [](void* network, double /*done*/) { return !static_cast<Network*>(network)->give_up(); }, this);
  throw_if_failed(device);
}

void Denoiser::Network::denoise(Image<Color>& color, const Image<Color>& albedo, const Image<Color>& normal,
                                DenoiseQuality quality, bool clean_guides) {
  const auto attach = [&](const char* name, const Image<Color>& image) {
    const Size size = with_border(image.size);
    // Both the host and a GPU can reach this kind.
    oidn::BufferRef buffer = device.newBuffer(size.area() * sizeof(Color), oidn::Storage::Host);
    throw_if_failed(device);
    copy_with_border(image, static_cast<Color*>(buffer.getData()));
    filter.setImage(name, buffer, oidn::Format::Float3, size.width, size.height);
    return buffer;
  };
  const oidn::BufferRef output = attach("color", color);
  attach("albedo", albedo);
  attach("normal", normal);
  const Size size = with_border(color.size);
  filter.setImage("output", output, oidn::Format::Float3, size.width, size.height);
  // Smaller tiles take longer, as they overlap. A large picture's film needs as much as this anyway.
  constexpr size_t kLeastMegabytes = 256, kBytesPerPixel = 128;
  filter.set("maxMemoryMB",
             static_cast<int>(std::max(kLeastMegabytes, color.size.area() * kBytesPerPixel >> 20)));
  filter.set("cleanAux", clean_guides);
  filter.set("quality", to_oidn(quality));
  filter.commit();
  give_up = give_up_test();
  filter.execute();
  stop_if_given_up();
  throw_if_failed(device);
  const Color* row =
      static_cast<const Color*>(output.getData()) + ptrdiff_t{kDenoiseBorder} * (size.width + 1);
  for (int y = 0; y < color.size.height; ++y, row += size.width)
    std::copy_n(row, color.size.width, &color.at(0, y));
}

#else

struct Denoiser::Network {};

bool denoiser_available() {
  return false;
}

Denoiser::Denoiser(bool /*prefers_gpu*/) {
  throw Error("this build lacks Open Image Denoise");
}

void Denoiser::denoise(Image<Color>& /*color*/, const Image<Color>& /*albedo*/,
                       const Image<Color>& /*normal*/, DenoiseQuality /*quality*/, bool /*clean_guides*/) {}

#endif

Denoiser::~Denoiser() = default;

}  // namespace raywright
