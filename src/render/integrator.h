// What a rendering method does: it turns camera rays into samples.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "render/block.h"
#include "render/film.h"
#include "render/settings.h"
#include "render/tracer.h"
#include "scene/scene.h"

namespace raywright {

/// Hears the share of the work that is done, from 0 to 1, from one thread at a time.
using ProgressSink = std::function<void(double done)>;

/// For a stage that takes the work from one share to another. `whole` must outlive the result.
inline ProgressSink part_of(const ProgressSink& whole, double from, double to) {
  return whole ? ProgressSink([&whole, from, to](double done) { whole(mix(from, to, done)); }) : nullptr;
}

/// Enough rays to keep traversal busy through the later bounces, and few enough to stay in the L2 cache.
inline constexpr int kBatchRays = 2048;
inline constexpr int kMostRoundSamples = kBatchRays / kBlockPixels;

/// What is to be seen, and from where.
struct RenderContext {
  TraceContext& tracing;
  View view;
  std::optional<Backdrop> backdrop{};
  /// The scene's own, for the classic methods.
  Color ambient{};
};

/// A batch of camera rays, of unit length.
struct CameraRays {
  std::span<const Ray> rays;
  std::span<const Sampler> samplers;
};

/// One thread's part of a method. It keeps that thread's queues.
class IntegratorState {
 public:
  IntegratorState() = default;
  IntegratorState(const IntegratorState&) = delete;
  IntegratorState& operator=(const IntegratorState&) = delete;
  virtual ~IntegratorState() = default;

  /// Fills in one sample for each ray. They start out as Sample{}.
  virtual void shade(const CameraRays& camera, std::span<Sample> samples) = 0;
};

/// A film on a device that fills it there. Its size is that of the settings.
class RemoteFilm {
 public:
  RemoteFilm() = default;
  RemoteFilm(const RemoteFilm&) = delete;
  RemoteFilm& operator=(const RemoteFilm&) = delete;
  virtual ~RemoteFilm() = default;

  /// One of these two comes first.
  virtual void clear(Size size) = 0;
  virtual void load(const Film& film) = 0;
  virtual void fetch(Film& film) = 0;

  virtual int batch_rays() const = 0;
  /// Adds a round's samples.
  virtual void sample(const RenderContext& context, const RenderSettings& settings,
                      std::span<const Block> batch, Round round) = 0;
  /// Does revise_needs for each block.
  virtual void revise(const RenderSettings& settings, std::span<Block> blocks, int taken) = 0;
};

/// What all threads share of a method. The context and the settings that it is made from must outlive it.
class Integrator {
 public:
  Integrator() = default;
  Integrator(const Integrator&) = delete;
  Integrator& operator=(const Integrator&) = delete;
  virtual ~Integrator() = default;

  /// It has one of these two, and the other is null. States are made once a round has begun.
  virtual std::unique_ptr<IntegratorState> make_state() = 0;
  virtual RemoteFilm* remote_film() { return nullptr; }

  /// Before the round's camera rays. What it makes may depend on the round, but not on those before: a
  /// process may join in at any of them.
  virtual void begin_round(Round /*round*/) {}
  /// For a method that sends light straight to the film. Returns whether it is one.
  virtual bool splat(Round /*round*/, Film& /*film*/) { return false; }
  virtual int largest_round() const { return kBatchRays; }
};

std::unique_ptr<Integrator> make_path_tracer(const RenderContext& context, const RenderSettings& settings);
/// Whitted's method or plain ray casting, as the settings say.
std::unique_ptr<Integrator> make_classic_tracer(const RenderContext& context, const RenderSettings& settings);
std::unique_ptr<Integrator> make_light_tracer(const RenderContext& context, const RenderSettings& settings);
std::unique_ptr<Integrator> make_photon_mapper(const RenderContext& context, const RenderSettings& settings);

}  // namespace raywright
