// Removing the noise that too few samples leave, with Intel Open Image Denoise.
#pragma once

#include <cstdint>
#include <memory>

#include "image/image.h"

namespace raywright {

/// Each is a larger network than the one before, and takes about twice as long.
enum class DenoiseQuality : uint8_t { kFast, kBalanced, kHigh };

/// Whether this build has the denoiser and this processor can run it.
bool denoiser_available();

/// Keeps the network and its memory, so that later frames of the same size start at once.
class Denoiser {
 public:
  /// Will use as many threads as thread_count() gives now. Throws unless denoiser_available(). With
  /// `prefers_gpu` it uses the first NVIDIA GPU instead, if the library has its CUDA device and supports that
  /// GPU.
  explicit Denoiser(bool prefers_gpu = false);
  Denoiser(const Denoiser&) = delete;
  Denoiser& operator=(const Denoiser&) = delete;
  ~Denoiser();

  /// `color` is linear, and exposed so that white is about 1. `albedo` and `normal` have the same size, are
  /// anti-aliased like it, and have next to no noise if `clean_guides`. The result does not depend on the
  /// number of threads.
  void denoise(Image<Color>& color, const Image<Color>& albedo, const Image<Color>& normal,
               DenoiseQuality quality, bool clean_guides = true);

 private:
  struct Network;
  std::unique_ptr<Network> network_;
};

}  // namespace raywright
