// Rendering one scene on the CPU and on a device, and comparing the films.
#pragma once

#include "device/device_integrator.h"
#include "render/scheduler.h"
#include "support/host_device.h"

namespace raywright {

inline constexpr Size kDevicePicture{44, 33};

inline CompiledWorld compile_for_device(const Scene& scene) {
  return compile(scene, viewpoint_of(*scene.camera, kDevicePicture), {.dices_ahead = true});
}

/// The host's world is gone before the device starts, so a pointer that was not followed would dangle.
inline std::unique_ptr<DeviceIntegrator> ready_on(Device& device, const Scene& scene,
                                                  const RenderSettings& settings, uint32_t places) {
  std::unique_ptr<DeviceIntegrator> method = make_device_integrator(device, settings, places);
  method->change_to(compile_for_device(scene), scene.ambient, false);
  return method;
}

inline bool have_same_bytes(const Film& one, const Film& other) {
  return std::ranges::equal(std::as_bytes(std::span(one.pixels)), std::as_bytes(std::span(other.pixels)));
}

inline size_t pixels_that_differ(const Film& one, const Film& other) {
  size_t count = 0;
  for (size_t i = 0; i < one.pixels.size(); ++i) {
    const FilmPixel &a = one.pixels[i], &b = other.pixels[i];
    bool close = a.samples == b.samples && a.subject_samples == b.subject_samples;
    for (const auto layer : {&FilmPixel::subject, &FilmPixel::background, &FilmPixel::caught,
                             &FilmPixel::unshadowed, &FilmPixel::albedo, &FilmPixel::normal})
      close = close && length(a.*layer - b.*layer) <= 2e-3F * (1 + length(a.*layer));
    count += static_cast<size_t>(!close);
  }
  return count;
}

struct SceneOnBoth {
  const Scene scene;
  const CompiledWorld compiled = compile_for_device(scene);
  TraceContext tracing{compiled.world};
  const RenderContext context{tracing, compile_view(*scene.camera, kDevicePicture, compiled.world),
                              scene.backdrop, scene.ambient};

  Film film_on(Device& device, const RenderSettings& settings, uint32_t places) const {
    return render_film(context, *ready_on(device, scene, settings, places), settings);
  }
};

}  // namespace raywright
