// A texture's graph as the kernel runs it: its nodes in postfix order, over a stack.
#pragma once

#include "math/visit.h"
#include "texture/texture.h"

namespace raywright {

struct TextureStep {
  AnyTexture node;
  /// How many values it takes off the stack, in the order of its slots.
  uint32_t inputs = 0;
  bool is_last = false;
};

/// The steps point into the texture's images. Unless `filters`, those get no smaller levels.
void append_program(const TextureSlots::Slot& slot, std::vector<TextureStep>& steps, bool filters = true);

/// One point goes in a GPU's registers, where a reference would need a copy on its stack.
template <typename F>
using TexturePointArgument =
    std::conditional_t<std::is_same_v<F, float>, TexturePointOf<F>, const TexturePointOf<F>&>;

template <typename F = float>
RW_ALWAYS_CALL Vec3<F> run_texture(const TextureStep* step, TexturePointArgument<F> point) {
  std::array<F, 3 * kMaxTextureStack> stack;
  for (F* top = stack.data();; ++step) {
    top -= size_t{3} * step->inputs;
    const Vec3<F> value =
        visit_kind([&](const auto& node) { return node.eval(point, TextureInputsOf<F>{top}); }, step->node);
    if (step->is_last) return value;
    for (int channel = 0; channel < 3; ++channel) *top++ = value[channel];
  }
}

}  // namespace raywright
