#include "device/device_passes.h"

#include "device/wavefront.h"
#include "render/integrator.h"

namespace raywright {
namespace {

class DevicePassTracer {
 public:
  DevicePassTracer(Device& device, const DeviceWorld& world, const View& view, const RenderSettings& settings,
                   std::span<const Pass> passes, uint32_t most_places)
      : device_(device),
        view_(view),
        settings_(settings),
        passes_(passes),
        wave_samples_(static_cast<int>(most_places)),
        wavefront_(device, world, most_places) {}

  std::vector<Picture> run() {
    const Size size = settings_.size;
    values_.resize(size.area() * passes_.size());
    const int rows = std::max(wave_samples_ / size.width, 1);
    for (int first = 0; first < size.height; first += rows)
      trace_rows(first, std::min(rows, size.height - first));
    std::vector<Picture> pictures;
    for (size_t i = 0; i < passes_.size(); ++i) {
      Picture& picture = pictures.emplace_back(Picture{Image<Rgba>(size), {}, passes_[i]});
      device_.copy(picture.subject.pixels.data(), picture_of(i).pixels, size.area() * sizeof(Rgba));
    }
    return pictures;
  }

 private:
  void trace_rows(int first, int count) {
    const int width = settings_.size.width;
    std::vector<Pixel> bordered;
    for (int y = first - 1; y <= first + count; ++y) {
      for (int x = -1; x <= width; ++x) bordered.push_back({x, y});
    }
    const Wave centres{view_, pixels_.assign(bordered), {.first = 0, .count = 1, .centred = 1}, 0, {}};
    const ProbedRows rows{first, width, probe(centres, static_cast<int>(bordered.size()))};
    for (size_t i = 0; i < passes_.size(); ++i)
      device_.run({CentreStage{rows, picture_of(i)}}, width * count);
    if (!supersamples(settings_, passes_)) return;

    uint32_t jagged = 0;
    device_.run(
        {JaggedStage{rows, settings_.samples_only_edges, {pixels_.data(), count_.assign({&jagged, 1})}}},
        width * count);
    count_.fetch({&jagged, 1});
    const uint32_t at_once = std::max(wave_samples_ / settings_.samples, 1);
    for (uint32_t done = 0; done < jagged; done += at_once)
      supersample(pixels_.data() + done, static_cast<int>(std::min(at_once, jagged - done)));
  }

  void supersample(const Pixel* pixels, int count) {
    for (int taken = 0; taken < settings_.samples; taken += kBatchRays) {
      const Wave wave{view_,
                      pixels,
                      {taken, std::min(settings_.samples - taken, kBatchRays)},
                      settings_.seed,
                      PixelFilter::box()};
      const FirstSurface* const samples = probe(wave, count * wave.round.count);
      for (size_t i = 0; i < passes_.size(); ++i) {
        if (!is_point_sampled(passes_[i]))
          device_.run({SupersampleStage{wave, samples, picture_of(i)}}, count);
      }
    }
  }

  const FirstSurface* probe(const Wave& wave, int samples) {
    return wavefront_.run(wave, samples, {{}, SeeThrough(World{}), 1, 0});
  }

  PassView picture_of(size_t i) const {
    return {passes_[i], settings_.cut_out, values_.data() + i * settings_.size.area(), settings_.size.width};
  }

  Device& device_;
  const View& view_;
  const RenderSettings& settings_;
  std::span<const Pass> passes_;
  int wave_samples_;
  Wavefront<SurfaceProbing> wavefront_;
  /// First those whose centres are probed, and then those of them that are jagged.
  DeviceArray<Pixel> pixels_{device_};
  DeviceArray<uint32_t> count_{device_};
  DeviceArray<Rgba> values_{device_};
};

}  // namespace

std::vector<Picture> trace_passes_on(Device& device, const DeviceWorld& world, const View& view,
                                     const RenderSettings& settings, std::span<const Pass> passes,
                                     uint32_t most_places) {
  return DevicePassTracer(device, world, view, settings, passes, most_places).run();
}

}  // namespace raywright
