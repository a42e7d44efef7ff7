#include "render/denoise.h"

#include <gtest/gtest.h>

#include <random>

#include "base/error.h"
#include "base/give_up.h"
#include "base/parallel.h"

namespace raywright {
namespace {

/// A wall painted in two colours, under light of strength 2 that is estimated badly.
class Denoise : public testing::Test {
 protected:
  static constexpr Size kSize{70, 50};

  void SetUp() override {
    if (!denoiser_available()) {
      EXPECT_THROW(Denoiser(), Error);
      GTEST_SKIP() << "built without Open Image Denoise";
    }
    std::mt19937 random(1);
    std::uniform_real_distribution<float> light(0, 4);
    for (size_t i = 0; i < kSize.area(); ++i) {
      albedo_.pixels[i] = i % kSize.width < 30 ? Color{0.8F, 0.3F, 0.1F} : Color{0.1F, 0.2F, 0.6F};
      noisy_.pixels[i] = albedo_.pixels[i] * light(random);
    }
  }

  Image<Color> denoised(Denoiser& denoiser, DenoiseQuality quality) const {
    Image<Color> color = noisy_;
    denoiser.denoise(color, albedo_, Image<Color>(kSize, {0, 0, 1}), quality);
    return color;
  }

  float mean_error(const Image<Color>& color) const {
    float sum = 0;
    for (size_t i = 0; i < kSize.area(); ++i) sum += length(color.pixels[i] - albedo_.pixels[i] * 2.0F);
    return sum / static_cast<float>(kSize.area());
  }

  Image<Color> albedo_{kSize};
  Image<Color> noisy_{kSize};
};

TEST_F(Denoise, EachQualityRemovesMostOfTheError) {
  Denoiser denoiser;
  for (const auto quality : {DenoiseQuality::kFast, DenoiseQuality::kBalanced, DenoiseQuality::kHigh}) {
    EXPECT_LT(mean_error(denoised(denoiser, quality)), mean_error(noisy_) / 5);
  }
}

TEST_F(Denoise, PreferringAGpuWorksWithOrWithoutOne) {
  Denoiser denoiser(/*prefers_gpu=*/true);
  EXPECT_LT(mean_error(denoised(denoiser, DenoiseQuality::kBalanced)), mean_error(noisy_) / 5);
}

TEST_F(Denoise, NeitherThreadsNorEarlierFramesChangeTheResult) {
  Denoiser used;
  Image<Color> other({9, 200}, Color::all(1));
  used.denoise(other, Image<Color>(other.size), Image<Color>(other.size), DenoiseQuality::kFast);
  const Image<Color> expected = denoised(used, DenoiseQuality::kBalanced);
  for (const int threads : {1, 3}) {
    with_threads(threads, [&] {
      Denoiser fresh;
      EXPECT_TRUE(denoised(fresh, DenoiseQuality::kBalanced).pixels == expected.pixels);
    });
  }
}

TEST_F(Denoise, PassesOfAnotherSizeAreRefused) {
  EXPECT_THROW(Denoiser().denoise(noisy_, albedo_, Image<Color>({2, 2}), DenoiseQuality::kFast), Error);
}

TEST_F(Denoise, GivesUpWhenAskedAndCanThenStartAgain) {
  Denoiser denoiser;
  std::atomic<int> asked = 0;
  Image<Color> whole;
  EXPECT_TRUE(unless_given_up([&] { return ++asked < 0; },
                              [&] { whole = denoised(denoiser, DenoiseQuality::kFast); }));
  std::atomic<int> left = asked / 2;
  EXPECT_FALSE(
      unless_given_up([&] { return --left < 0; }, [&] { denoised(denoiser, DenoiseQuality::kFast); }));
  EXPECT_TRUE(denoised(denoiser, DenoiseQuality::kFast) == whole);
}

}  // namespace
}  // namespace raywright
