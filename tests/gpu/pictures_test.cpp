#include <gtest/gtest.h>

#include "gpu/card_method.h"
#include "render/expose.h"
#include "support/card_rays.h"
#include "support/card_scenes.h"
#include "support/host_card.h"
#include "support/paths.h"
#include "support/statistics.h"

namespace raywright {
namespace {

constexpr Size kCardPicture{44, 33};

CompiledWorld compile_for_card(const Scene& scene) {
  return compile(scene, viewpoint_of(*scene.camera, kCardPicture), {.dices_ahead = true});
}

/// The host's world is gone before the card starts, so a pointer that was not followed would dangle.
Film film_on_card(const Scene& scene, const Shot& shot, const RenderSettings& settings, int wave_rays) {
  const std::unique_ptr<CardMethod> method = make_card_method(test_card(), settings, wave_rays);
  method->change_to(compile_for_card(scene), scene.ambient, false);
  return expose(shot, *method, settings);
}

size_t pixels_that_differ(const Film& one, const Film& other) {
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

class OnACard : public testing::TestWithParam<NamedScene> {
 public:
  const Scene scene = GetParam().make();
  const CompiledWorld compiled = compile_for_card(scene);
  Tracing tracing{compiled.world};
  const Shot shot{tracing, compile_view(*scene.camera, kCardPicture, compiled.world), scene.backdrop,
                  scene.ambient};
};

TEST_P(OnACard, RaysFindTheHitsThatTheyDoOnTheCpu) {
  Random random(1);
  std::vector<Ray> rays;
  Tracer tracer(tracing);
  while (rays.size() < 4000) {
    const Ray ray = shot.view.ray<float>({random.next_float() * 44, random.next_float() * 33});
    const Hit hit = tracer.nearest({&ray, 1}).front();
    if (!hit.found()) continue;
    Ray onwards = tracer.surface(ray, hit).ray_through(to_float(random_direction(random)));
    if (rays.size() % 4 == 0) onwards.t_max = 1;
    rays.insert(rays.end(), {ray, onwards});
  }
  CardWorld world(test_card());
  world.copy_shapes(compiled.world, {compiled.trees.data(), compiled.trees.size()});
  CardRays card_rays(test_card(), world, rays);
  const std::vector<Hit> hits = card_rays.nearest();
  const std::vector<uint8_t> blocked = card_rays.occluded();
  // Packets, like the card, heed one-sided triangles.
  const std::span<const Hit> expected = tracer.nearest_coherent(rays);
  for (size_t i = 0; i < rays.size() && !HasFailure(); ++i) {
    SCOPED_TRACE(i);
    EXPECT_EQ(blocked[i], expected[i].found());
    EXPECT_EQ(hits[i].leaf.bits, expected[i].leaf.bits);
    EXPECT_EQ(hits[i].instance, expected[i].instance);
    EXPECT_TRUE(hits[i].leaf.kind() != NodeRef::kTriangles || hits[i].lane == expected[i].lane);
    if (hits[i].found()) {
      EXPECT_NEAR(hits[i].t, expected[i].t, 1e-5 * (1 + expected[i].t));
    }
  }
}

// Roulette goes by the batch, so these are made the same size as the CPU's. Rounding sends the odd path
// another way.
TEST_P(OnACard, EachPathIsTheOneThatTheCpuFollows) {
  for (const RenderSettings& settings :
       {RenderSettings{.size = kCardPicture, .samples = 2, .bounces = 12, .raw = true},
        RenderSettings{
            .size = kCardPicture, .samples = 8, .noise_target = 0.1F, .most_samples = 8, .bounces = 2}}) {
    // With one lane and no guiding, a path takes the same steps as on a card.
    EXPECT_LE(pixels_that_differ(film_with(shot, settings, supported_kernels().back()),
                                 film_on_card(scene, shot, settings, kBatchRays)),
              kCardPicture.area() / 200)
        << settings.raw;
  }
}

TEST_P(OnACard, TheClassicMethodsGiveThePicturesOfTheCpu) {
  for (const MethodKind method : {MethodKind::kWhitted, MethodKind::kRaycast}) {
    const RenderSettings settings{
        .size = kCardPicture, .method = method, .samples = 2, .samples_only_edges = true, .bounces = 6};
    // So small a wave has its lights shaded in several runs.
    EXPECT_LE(pixels_that_differ(expose(shot, *make_method(shot, settings), settings),
                                 film_on_card(scene, shot, settings, 1024)),
              kCardPicture.area() / 200)
        << static_cast<int>(method);
  }
}

/// The largest of Student's t over four by three tiles, between the CPU's pictures and `gain` times the
/// card's.
double greatest_t(const std::vector<Picture>& cpu, const std::vector<Picture>& card, float gain) {
  constexpr int kTile = 11;
  double greatest = 0;
  for (int tile = 0; tile < 12; ++tile) {
    Estimate difference;
    for (size_t seed = 0; seed < cpu.size(); ++seed) {
      double sum = 0;
      for (int i = 0; i < kTile * kTile; ++i) {
        const int x = tile % 4 * kTile + i % kTile, y = tile / 4 * kTile + i / kTile;
        sum += luminance(cpu[seed].subject.at(x, y).color - card[seed].subject.at(x, y).color * gain);
      }
      difference.add(sum / (kTile * kTile));
    }
    // A tile of plain backdrop has no noise but rounding's.
    greatest = std::max(greatest, std::abs(difference.mean()) / (difference.standard_error() + 1e-5));
  }
  return greatest;
}

TEST_P(OnACard, PathTracingAgreesWithTheCpuAtItsFastest) {
  constexpr uint32_t kSeeds = 16;
  // For 15 degrees of freedom, at a significance of 0.01 shared among all scenes' tiles.
  constexpr double kCriticalT = 4.9;
  std::vector<Picture> cpu, card;
  RenderSettings settings{.size = kCardPicture, .samples = 1, .bounces = 12, .raw = true};
  const std::unique_ptr<CardMethod> method = make_card_method(test_card(), settings);
  method->change_to(compiled, scene.ambient, false);
  for (uint32_t seed = 0; seed < kSeeds; ++seed) {
    settings.seed = seed;
    cpu.push_back(develop(expose(shot, *make_method(shot, settings), settings), settings));
    settings.seed = kSeeds + seed;
    card.push_back(develop(expose(shot, *method, settings), settings));
  }
  EXPECT_LT(greatest_t(cpu, card, 1), kCriticalT);
  EXPECT_GT(greatest_t(cpu, card, 1.1F), kCriticalT) << "the test must be able to fail";
}

INSTANTIATE_TEST_SUITE_P(Card, OnACard, testing::ValuesIn(kCardScenes),
                         [](const auto& scene) { return scene.param.name; });

}  // namespace
}  // namespace raywright
