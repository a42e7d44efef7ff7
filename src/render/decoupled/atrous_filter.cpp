#include "render/decoupled/atrous_filter.h"

namespace raywright {
namespace {

constexpr std::array<Pixel, 4> kWays{{{1, 0}, {0, 1}, {1, 1}, {1, -1}}};
constexpr float kFullLink = 255;
/// Points are worked on this many at a time, in loops that have no branches.
constexpr size_t kRun = 8;

/// A LightMean for each point of a run, member by member.
class RunMeans {
 public:
  RunMeans(const LightEstimates& own, size_t first) {
    for (size_t i = 0; i < kRun; ++i) {
      const auto [light, variance] = own[first + i];
      red_[i] = light.x;
      green_[i] = light.y;
      blue_[i] = light.z;
      variance_[i] = variance;
      weight_[i] = 1;
    }
  }

  void add(size_t i, const LightEstimate& one, float of_one, const LightEstimate& other, float of_other) {
    const Color light = one.light * of_one + other.light * of_other;
    red_[i] += light.x;
    green_[i] += light.y;
    blue_[i] += light.z;
    variance_[i] += one.variance * square(of_one) + other.variance * square(of_other);
    weight_[i] += of_one + of_other;
  }

  LightEstimate mean(size_t i) const {
    const float scale = 1 / weight_[i];
    return {Color{red_[i], green_[i], blue_[i]} * scale, variance_[i] * square(scale)};
  }

 private:
  std::array<float, kRun> red_, green_, blue_, variance_, weight_;
};

}  // namespace

AtrousFilter::AtrousFilter(const ShadingGrid& grid, int passes) : grid_(grid) {
  for (int pass = 0; pass < passes; ++pass) links_.push_back(links_for(pass));
}

AtrousFilter::Links AtrousFilter::links_for(int pass) const {
  Links links;
  for (std::vector<uint8_t>& plane : links) plane.resize(grid_.count());
  // Farther points may stray farther from a plane.
  const float slack = std::sqrt(static_cast<float>(1 << pass));
  grid_.for_each_row([&](size_t row) {
    for (size_t first = row; first < row + grid_.tile_side; first += kRun) {
      std::array<float, kRun> closeness;
      for (size_t i = 0; i < kRun; ++i) {
        // An unused point, whose layer is 0, may be level with the eye.
        const ShadingPoint shading_point = grid_.points[first + i];
        closeness[i] = shading_point.layer /
                       (shading_point.layer * slack * pixel_at(grid_.view, shading_point.position) +
                        std::numeric_limits<float>::min());
      }
      for (size_t way = 0; way < kWays.size(); ++way) {
        const ptrdiff_t step = grid_.step(kWays[way]) * (1 << pass);
        std::array<int, kRun> run;
        for (size_t i = 0; i < kRun; ++i)
          run[i] = static_cast<int>(
              similarity(grid_.points[first + i], grid_.points[first + i + step], closeness[i]) * kFullLink);
        if (pass > 0) {
          // No step leaps over something else.
          const uint8_t* halves = &links_.back()[way][first];
          for (size_t i = 0; i < kRun; ++i)
            run[i] = std::min<int>(run[i], std::min(halves[i], (halves + step / 2)[i]));
        }
        std::ranges::copy(run, &links[way][first]);
      }
    }
  });
  return links;
}

LightEstimates AtrousFilter::smoothed(const LightEstimates& noisy) const {
  return filtered<false>(noisy, noisy);
}

LightEstimates AtrousFilter::refined(const LightEstimates& noisy, const LightEstimates& rough) const {
  return filtered<true>(noisy, rough);
}

template <bool kRefines>
LightEstimates AtrousFilter::filtered(const LightEstimates& noisy, const LightEstimates& rough) const {
  LightEstimates last(grid_.count()), next(grid_.count());
  for (int pass = 0; pass < std::ssize(links_); ++pass) {
    grid_.for_each_row([&](size_t row) {
      for (size_t first = row; first < row + grid_.tile_side; first += kRun)
        filter_run<kRefines>(pass, first, pass == 0 ? noisy : last, rough, next);
    });
    std::swap(last, next);
  }
  return last;
}

template <bool kRefines>
void AtrousFilter::filter_run(int pass, size_t first, const LightEstimates& from, const LightEstimates& rough,
                              LightEstimates& to) const {
  // How many times its variance a squared difference may be, for a pair and for one point. In the rough
  // result it may be only a fraction.
  constexpr float kTolerance = kRefines ? 90 : 24, kLoneTolerance = kRefines ? 60 : 7;
  const float rough_weight = kTolerance / (pass == 0 ? 0.1F : 0.4F);
  RunMeans sums(from, first);
  for (size_t way = 0; way < kWays.size(); ++way) {
    const ptrdiff_t step = grid_.step(kWays[way]) * (1 << pass);
    const float share = (way < 2 ? 0.63F : 0.4F) / kFullLink;
    std::array<float, kRun> ahead, behind;
    std::copy_n(&links_[pass][way][first], kRun, ahead.begin());
    std::copy_n(&links_[pass][way][first - step], kRun, behind.begin());
    for (size_t i = 0; i < kRun; ++i) {
      const size_t here = first + i;
      const LightEstimate own = from[here], one = from[here + step], other = from[here - step];
      const Color rise = one.light - own.light, fall = other.light - own.light;
      const Color rough_rise = rough[here + step].light - rough[here].light,
                  rough_fall = rough[here - step].light - rough[here].light;
      const auto detail = [&](float of_one, float of_other) {
        const Color plain = rise * of_one + fall * of_other,
                    faint = rough_rise * of_one + rough_fall * of_other;
        return kRefines ? dot(plain, plain) + rough_weight * dot(faint, faint) : dot(plain, plain);
      };
      // Two opposite points leave an even slope as it is, however steep. One that is more similar also counts
      // alone.
      const float lead = ahead[i] - behind[i], is_one = 0.5F + std::copysign(0.5F, lead);
      const float paired =
          share * (ahead[i] - lead * is_one) *
          edge_stopping_weight(detail(0.5F, 0.5F),
                               kTolerance * (own.variance + (one.variance + other.variance) / 4));
      const float alone =
          share * std::abs(lead) *
          edge_stopping_weight(detail(is_one, 1 - is_one),
                               kLoneTolerance * (own.variance + mix(other.variance, one.variance, is_one)));
      sums.add(i, one, paired + alone * is_one, other, paired + alone * (1 - is_one));
    }
  }
  for (size_t i = 0; i < kRun; ++i) to.set(first + i, sums.mean(i));
}

}  // namespace raywright
