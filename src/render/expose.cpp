#include "render/expose.h"

#include <atomic>
#include <chrono>
#include <deque>
#include <mutex>

#include "base/parallel.h"
#include "math/warp.h"

namespace raywright {
namespace {

/// With one sample a pixel, a block is one packet of camera rays.
constexpr int kBlockSide = 8;
constexpr int kBlockPixels = kBlockSide * kBlockSide;
/// Enough rays to keep traversal busy through the later bounces, and few enough to stay in the L2 cache.
constexpr int kBatchRays = 2048;
constexpr int kFirstRoundSamples = 4;
constexpr int kMostRoundSamples = kBatchRays / kBlockPixels;

struct Pixel {
  int x, y;
};

/// Samples `first` to `first + count - 1` of each pixel.
struct Round {
  int first, count;
};

/// In Morton order, so that every run of them is compact.
template <typename Visit>
void for_each_pixel(Pixel block, Size size, const Visit& visit) {
  const auto even_bits = [](int i) { return (i & 1) | (i >> 1 & 2) | (i >> 2 & 4); };
  for (int i = 0; i < kBlockPixels; ++i) {
    const Pixel pixel{block.x + even_bits(i), block.y + even_bits(i >> 1)};
    if (pixel.x < size.width && pixel.y < size.height) visit(pixel);
  }
}

/// One thread's share of the work.
class Worker {
 public:
  Worker(const Shot& shot, const RenderSettings& settings, Film& film)
      : shot_(shot),
        settings_(settings),
        film_(film),
        tracer_(shot.tracing),
        method_((settings.pass == Pass::kPicture ? make_path_tracer : make_pass_reader)(tracer_, settings)) {}

  void sample(std::span<const Pixel> blocks, Round round) {
    pixels_.clear();
    for (const Pixel block : blocks)
      for_each_pixel(block, film_.size, [&](Pixel pixel) { pixels_.push_back(pixel); });
    generate_rays(round);
    samples_.assign(rays_.size(), {});
    method_->shade({rays_, tracer_.nearest_coherent(rays_), samplers_}, samples_);

    size_t next = 0;
    for (const Pixel pixel : pixels_) {
      FilmPixel sum;
      for (int i = 0; i < round.count; ++i, ++next) {
        const Sample& sample = samples_[next];
        sum.add(sample, sample.seen == Sample::Seen::kSubject ? Color{} : background(pixel, rays_[next]),
                settings_.exposure);
      }
      film_.at(pixel.x, pixel.y) += sum;
    }
  }

 private:
  void generate_rays(Round round) {
    rays_.clear();
    samplers_.clear();
    for (const Pixel pixel : pixels_) {
      const Vec2f centre{static_cast<float>(pixel.x) + 0.5F, static_cast<float>(pixel.y) + 0.5F};
      for (int i = 0; i < round.count; ++i) {
        const Sampler& sampler =
            samplers_.emplace_back(pixel.y * film_.size.width + pixel.x, round.first + i, settings_.seed);
        rays_.push_back(shot_.view.ray(centre + filter_offset(sampler)));
      }
    }
  }

  /// Samples are spread like the filter, so each counts for one pixel, in full (Ernst et al. 2006).
  Vec2f filter_offset(const Sampler& sampler) const {
    // The mean of two depths is the depth of nothing.
    if (settings_.pass == Pass::kDepth) return {};
    const Vec2f u = sampler.pair(CameraRays::kPixelDimension);
    return settings_.raw ? u - Vec2f{0.5F, 0.5F} : Vec2f{sample_tent(u.x), sample_tent(u.y)};
  }

  Color background(Pixel pixel, const Ray& ray) const {
    if (settings_.pass != Pass::kPicture) return {};
    if (!shot_.backdrop) {
      return tracer_.world().environment.along(ray.direction).radiance +
             tracer_.world().suns.along(ray.direction, kInfinity);
    }
    const float down = (static_cast<float>(pixel.y) + 0.5F) / static_cast<float>(film_.size.height);
    return mix(shot_.backdrop->top, shot_.backdrop->bottom, down);
  }

  const Shot& shot_;
  const RenderSettings& settings_;
  Film& film_;
  Tracer tracer_;
  std::unique_ptr<Method> method_;
  std::vector<Pixel> pixels_;
  std::vector<Sampler> samplers_;
  std::vector<Ray> rays_;
  std::vector<Sample> samples_;
};

class Exposure {
 public:
  Exposure(const Shot& shot, const RenderSettings& settings, const ProgressSink& progress)
      : settings_(settings), progress_(progress), film_(settings.size) {
    for (int i = 0; i < thread_count(); ++i) workers_.emplace_back(shot, settings, film_);
    for (int y = 0; y < film_.size.height; y += kBlockSide) {
      for (int x = 0; x < film_.size.width; x += kBlockSide) blocks_.push_back({{x, y}, settings.samples});
    }
  }

  Film run() && {
    for (int taken = 0; !blocks_.empty();) {
      const Round round{taken, round_size(taken)};
      sample(round);
      taken += round.count;
      if (settings_.noise_target > 0) revise_needs(taken);
      std::erase_if(blocks_, [&](const Block& block) { return block.needs <= taken; });
      if (settings_.seconds && elapsed() >= *settings_.seconds) break;
    }
    return std::move(film_);
  }

 private:
  struct Block {
    Pixel corner;
    /// How many samples each of its pixels is expected to take in all.
    int needs;
  };

  /// Rounds double, as Sobol' points are best in powers of two, but one must fit the time that is left.
  int round_size(int taken) const {
    const int size =
        std::min(std::clamp(taken, kFirstRoundSamples, kMostRoundSamples), settings_.samples - taken);
    if (!settings_.seconds) return size;
    if (taken == 0) return 1;
    const double affordable = (*settings_.seconds / elapsed() - 1) * taken;
    return static_cast<int>(std::clamp<double>(affordable, 1, size));
  }

  void sample(Round round) {
    std::vector<Pixel> corners;
    size_t planned = finished_;
    for (const Block& block : blocks_) {
      corners.push_back(block.corner);
      planned += block.needs - round.first;
    }
    const size_t blocks_per_batch = kMostRoundSamples / round.count;
    parallel_chunks(corners.size(), blocks_per_batch, [&](size_t begin, size_t end) {
      workers_[thread_index()].sample(std::span(corners).subspan(begin, end - begin), round);
      finished_ += (end - begin) * round.count;
      report(planned);
    });
  }

  void revise_needs(int taken) {
    if (taken < kFirstRoundSamples) return;
    parallel_for(blocks_.size(), 256, [&](size_t i) {
      float variance = 0;
      float pixels = 0;
      for_each_pixel(blocks_[i].corner, film_.size, [&](Pixel pixel) {
        variance += film_.at(pixel.x, pixel.y).variance();
        pixels += 1;
      });
      const double needs = taken * static_cast<double>(variance / pixels / square(settings_.noise_target));
      blocks_[i].needs = static_cast<int>(std::clamp<double>(std::ceil(needs), 0, settings_.samples));
    });
  }

  void report(size_t planned) {
    if (!progress_) return;
    const std::unique_lock lock(reporting_, std::try_to_lock);
    if (!lock) return;
    const double done = static_cast<double>(finished_) / static_cast<double>(planned);
    progress_(std::min(std::max(done, settings_.seconds ? elapsed() / *settings_.seconds : 0), 1.0));
  }

  double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  const RenderSettings& settings_;
  const ProgressSink& progress_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Film film_;
  std::deque<Worker> workers_;
  /// Those that still need samples.
  std::vector<Block> blocks_;
  /// Samples of one pixel of each block, so far.
  std::atomic<size_t> finished_ = 0;
  std::mutex reporting_;
};

}  // namespace

Film expose(const Shot& shot, const RenderSettings& settings, const ProgressSink& progress) {
  return Exposure(shot, settings, progress).run();
}

}  // namespace raywright
