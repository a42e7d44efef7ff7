#include "render/expose.h"

#include <atomic>
#include <bit>
#include <chrono>
#include <deque>
#include <mutex>

#include "base/parallel.h"
#include "math/warp.h"
#include "render/edges.h"

namespace raywright {
namespace {

/// With one sample a pixel, a block is one packet of camera rays.
constexpr int kBlockSide = 8;
constexpr int kBlockPixels = kBlockSide * kBlockSide;
constexpr int kFirstRoundSamples = 4;
constexpr int kMostRoundSamples = kBatchRays / kBlockPixels;

struct Pixel {
  int x, y;
};

struct Block {
  Pixel corner;
  /// How many samples each of its pixels is expected to take in all.
  int needs;
  /// One bit for each pixel that is to be sampled, in Morton order.
  uint64_t pixels = ~uint64_t{0};
};

/// In Morton order, so that every run of them is compact. Also passes the pixel's bit.
template <typename Visit>
void for_each_pixel(const Block& block, Size size, const Visit& visit) {
  const auto even_bits = [](int i) { return (i & 1) | (i >> 1 & 2) | (i >> 2 & 4); };
  for (uint64_t left = block.pixels; left != 0; left &= left - 1) {
    const int i = std::countr_zero(left);
    const Pixel pixel{block.corner.x + even_bits(i), block.corner.y + even_bits(i >> 1)};
    if (pixel.x < size.width && pixel.y < size.height) visit(pixel, uint64_t{1} << i);
  }
}

/// One thread's share of the work.
class Worker {
 public:
  Worker(const Shot& shot, Method& method, const RenderSettings& settings, Film& film)
      : shot_(shot), settings_(settings), film_(film), shader_(method.make_shader()) {}

  /// With `centred`, rays go through the middle of the pixel and of the lens.
  void sample(std::span<const Block> blocks, Round round, bool centred) {
    pixels_.clear();
    for (const Block& block : blocks)
      for_each_pixel(block, film_.size, [&](Pixel pixel, uint64_t) { pixels_.push_back(pixel); });
    generate_rays(round, centred);
    samples_.assign(rays_.size(), {});
    shader_->shade({rays_, samplers_}, samples_);

    size_t next = 0;
    for (const Pixel pixel : pixels_) {
      FilmPixel sum;
      for (int i = 0; i < round.count; ++i, ++next) {
        const Sample& sample = samples_[next];
        sum.add(sample,
                sample.seen == Sample::Seen::kSubject
                    ? Color{}
                    : background_of(shot_.tracing.world, shot_.backdrop, settings_, pixel.y,
                                    rays_[next].direction),
                settings_.exposure);
      }
      film_.at(pixel.x, pixel.y) += sum;
    }
  }

 private:
  void generate_rays(Round round, bool centred) {
    rays_.clear();
    samplers_.clear();
    for (const Pixel pixel : pixels_) {
      const Vec2f centre{static_cast<float>(pixel.x) + 0.5F, static_cast<float>(pixel.y) + 0.5F};
      for (int i = 0; i < round.count; ++i) {
        const Sampler& sampler =
            samplers_.emplace_back(pixel.y * film_.size.width + pixel.x, round.first + i, settings_.seed);
        const Vec2f lens =
            centred || shot_.view.lens_radius == 0 ? Vec2f{} : sample_disk(sampler.pair(CameraRays::kLens));
        rays_.push_back(shot_.view.ray(centred ? centre : centre + filter_offset(sampler), lens));
      }
    }
  }

  /// Samples are spread like the filter, so each counts for one pixel, in full (Ernst et al. 2006).
  Vec2f filter_offset(const Sampler& sampler) const {
    const Vec2f u = sampler.pair(CameraRays::kPixel);
    return settings_.raw || is_classic(settings_.method) ? u - Vec2f{0.5F, 0.5F}
                                                         : Vec2f{sample_tent(u.x), sample_tent(u.y)};
  }

  const Shot& shot_;
  const RenderSettings& settings_;
  Film& film_;
  std::unique_ptr<Shader> shader_;
  std::vector<Pixel> pixels_;
  std::vector<Sampler> samplers_;
  std::vector<Ray> rays_;
  std::vector<Sample> samples_;
};

class Exposure {
 public:
  Exposure(const Shot& shot, Method& method, const RenderSettings& settings, const ProgressSink& progress)
      : method_(method), settings_(settings), progress_(progress), film_(settings.size) {
    for (int i = 0; i < thread_count(); ++i) workers_.emplace_back(shot, method, settings, film_);
    for (int y = 0; y < film_.size.height; y += kBlockSide) {
      for (int x = 0; x < film_.size.width; x += kBlockSide) blocks_.push_back({{x, y}, settings.samples});
    }
  }

  Film run() && {
    // The mean of two depths is the depth of nothing.
    const bool centres_only =
        settings_.pass == Pass::kDepth || (is_classic(settings_.method) && settings_.samples == 1);
    if (centres_only || settings_.samples_only_edges) {
      sample({0, 1}, true);
      if (centres_only) return std::move(film_);
      keep_only_edges();
    }
    for (int taken = 0; !blocks_.empty();) {
      const Round round{taken, round_size(taken)};
      method_.begin_round(round, film_);
      sample(round, false);
      taken += round.count;
      if (settings_.noise_target > 0) revise_needs(taken);
      std::erase_if(blocks_, [&](const Block& block) { return block.needs <= taken; });
      if (settings_.seconds && elapsed() >= *settings_.seconds) break;
    }
    return std::move(film_);
  }

 private:
  /// Rounds double, as Sobol' points are best in powers of two, but one must fit the time that is left.
  int round_size(int taken) const {
    const int wanted = settings_.samples_only_edges
                           ? kMostRoundSamples
                           : std::clamp(taken, kFirstRoundSamples, kMostRoundSamples);
    const int size = std::min(
        {wanted, method_.largest_round(), std::max(settings_.samples, settings_.most_samples) - taken});
    if (!settings_.seconds) return size;
    if (taken == 0) return 1;
    const double affordable = (*settings_.seconds / elapsed() - 1) * taken;
    return static_cast<int>(std::clamp<double>(affordable, 1, size));
  }

  void sample(Round round, bool centred) {
    size_t planned = finished_;
    std::vector<size_t> batch_starts;
    int rays = kBatchRays;
    for (size_t i = 0; i < blocks_.size(); ++i) {
      const int pixels = std::popcount(blocks_[i].pixels);
      // Few pixels turn out to be edges.
      planned +=
          static_cast<size_t>(pixels) * (centred ? 2 : std::max(blocks_[i].needs - round.first, round.count));
      if (rays + pixels * round.count > kBatchRays) {
        batch_starts.push_back(i);
        rays = 0;
      }
      rays += pixels * round.count;
    }
    batch_starts.push_back(blocks_.size());
    parallel_for(batch_starts.size() - 1, 1, [&](size_t batch) {
      const auto blocks =
          std::span(blocks_).subspan(batch_starts[batch], batch_starts[batch + 1] - batch_starts[batch]);
      workers_[thread_index()].sample(blocks, round, centred);
      for (const Block& block : blocks)
        finished_ += static_cast<size_t>(std::popcount(block.pixels)) * round.count;
      report(planned);
    });
  }

  /// Those pixels start afresh, as their centres would count for too much.
  void keep_only_edges() {
    const Image<uint8_t> edges = find_edges(film_, settings_.exposure);
    parallel_for(blocks_.size(), 256, [&](size_t i) {
      uint64_t kept = 0;
      for_each_pixel(blocks_[i], film_.size, [&](Pixel pixel, uint64_t bit) {
        if (edges.at(pixel.x, pixel.y) == 0) return;
        kept |= bit;
        film_.at(pixel.x, pixel.y) = {};
      });
      blocks_[i].pixels = kept;
    });
    std::erase_if(blocks_, [](const Block& block) { return block.pixels == 0; });
  }

  /// The denoiser trusts its guides, so where those change they must be well anti-aliased.
  bool has_edge(const Block& pixels) const {
    constexpr float kVisibleChange = 0.1F;
    Bounds3f albedos;
    Bounds3f normals;
    for_each_pixel(pixels, film_.size, [&](Pixel place, uint64_t) {
      const FilmPixel& pixel = film_.at(place.x, place.y);
      albedos.extend(pixel.albedo * (2 / pixel.samples));
      normals.extend(pixel.normal / pixel.samples);
    });
    return max_component(max(albedos.size(), normals.size())) > kVisibleChange;
  }

  /// A block's noise is known far better than a pixel's, so the block speaks for all. But a thin edge is lost
  /// in its mean, so each two by two pixels may also go on alone if they are much noisier or hold an edge.
  void revise_needs(int taken) {
    constexpr uint64_t kFirstQuad = 0xf;
    constexpr float kQuadTolerance = 2;
    if (taken < kFirstRoundSamples) return;
    const auto needs_of = [&](const Block& pixels, float tolerance) {
      float variance = 0;
      float count = 0;
      for_each_pixel(pixels, film_.size, [&](Pixel pixel, uint64_t) {
        variance += film_.at(pixel.x, pixel.y).sample_variance();
        count += 1;
      });
      const double needs = std::ceil(
          std::max(0.0, static_cast<double>(variance / count / square(settings_.noise_target) / tolerance)));
      return static_cast<int>(std::max(std::min<double>(needs, settings_.samples),
                                       std::min<double>(needs / 2, settings_.most_samples)));
    };
    parallel_for(blocks_.size(), 256, [&](size_t i) {
      Block& block = blocks_[i];
      block.needs = needs_of({block.corner, 0}, 1);
      if (block.needs > taken) return;
      for (uint64_t quad = kFirstQuad; quad != 0; quad <<= 4) {
        const Block pixels{block.corner, 0, block.pixels & quad};
        const int needs =
            std::max(needs_of(pixels, kQuadTolerance), has_edge(pixels) ? settings_.samples : 0);
        if (needs <= taken) block.pixels &= ~quad;
        block.needs = std::max(block.needs, needs);
      }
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

  Method& method_;
  const RenderSettings& settings_;
  const ProgressSink& progress_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Film film_;
  std::deque<Worker> workers_;
  /// Those that still need samples.
  std::vector<Block> blocks_;
  /// Samples so far.
  std::atomic<size_t> finished_ = 0;
  std::mutex reporting_;
};

}  // namespace

Color background_of(const World& world, const std::optional<Backdrop>& backdrop,
                    const RenderSettings& settings, int row, Vec3f direction) {
  if (settings.pass != Pass::kPicture) return {};
  if (!backdrop) return world.environment.along(direction).radiance + world.suns.along(direction, kInfinity);
  return mix(backdrop->top, backdrop->bottom,
             (static_cast<float>(row) + 0.5F) / static_cast<float>(settings.size.height));
}

std::unique_ptr<Method> make_method(const Shot& shot, const RenderSettings& settings) {
  if (settings.pass != Pass::kPicture) return make_pass_reader(shot, settings);
  if (is_classic(settings.method)) return make_classic_tracer(shot, settings);
  if (settings.method == MethodKind::kLight) return make_light_tracer(shot, settings);
  return settings.method == MethodKind::kPhoton ? make_photon_mapper(shot, settings)
                                                : make_path_tracer(shot, settings);
}

Film expose(const Shot& shot, Method& method, const RenderSettings& settings, const ProgressSink& progress) {
  return Exposure(shot, method, settings, progress).run();
}

}  // namespace raywright
