// Casting rays on a card.
#pragma once

#include <numeric>

#include "gpu/wavefront.h"

namespace raywright {

/// Some rays, waiting on a card. The world must outlive this.
class CardRays {
 public:
  CardRays(Card& card, const CardWorld& world, std::span<const Ray> rays)
      : card_(card),
        world_(world),
        count_(static_cast<uint32_t>(rays.size())),
        rays_(card),
        numbers_(card),
        hits_(card) {
    std::vector<uint32_t> numbers(count_);
    std::iota(numbers.begin(), numbers.end(), 0);
    rays_.assign(rays);
    numbers_.assign(numbers);
  }

  /// Traces them all, and fetches the first `wanted` hits.
  std::vector<Hit> nearest(size_t wanted = SIZE_MAX) {
    trace_on(card_, world_.geometry(), rays_.data(), numbers_.data(), count_, hits_.resize(count_));
    std::vector<Hit> hits(std::min<size_t>(wanted, count_));
    hits_.fetch(hits);
    return hits;
  }

  std::vector<uint8_t> occluded() {
    std::vector<ShadowLight> lights(count_, {Color::all(1), 0});
    CardArray<ShadowLight> card_lights(card_);
    CardArray<uint8_t> flags(card_);
    const Queue<ShadowLight> queue{card_lights.assign(lights), rays_.data(), flags.resize(count_),
                                   numbers_.data()};
    card_.run({ShadowStage<true>{world_.geometry(), SeeThrough({}), queue, nullptr}}, count_);
    card_lights.fetch(lights);
    std::vector<uint8_t> blocked(count_);
    std::ranges::transform(lights, blocked.begin(),
                           [](const ShadowLight& light) { return light.color == Color{}; });
    return blocked;
  }

 private:
  Card& card_;
  const CardWorld& world_;
  uint32_t count_;
  CardArray<Ray> rays_;
  CardArray<uint32_t> numbers_;
  CardArray<Hit> hits_;
};

}  // namespace raywright
