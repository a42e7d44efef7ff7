// Path tracing, Whitted's method and ray casting on a card.
#pragma once

#include "compile/compile.h"
#include "gpu/card.h"
#include "render/method.h"

namespace raywright {

/// Its world, film and queues stay on the card from frame to frame.
class CardMethod : public Method {
 public:
  /// Before each frame, in order. With `same_shapes`, only the lights may differ from the last.
  virtual void change_to(const CompiledWorld& compiled, Color ambient, bool same_shapes) = 0;
};

/// Throws unless a card can render with these.
void check_suits_card(MethodKind method, Pass pass);

/// Enough to fill the largest cards through the first few bounces. It bears on roulette, and so on the
/// picture's noise, so it does not depend on the card.
inline constexpr int kWaveRays = 1 << 20;

/// The card and the settings must outlive it.
std::unique_ptr<CardMethod> make_card_method(Card& card, const RenderSettings& settings,
                                             int wave_rays = kWaveRays);

}  // namespace raywright
