#define RW_ISA avx512
#include "render/lanes/aiming.h"
#include "render/lanes/plain_shader.h"

namespace raywright {

LaneSet avx512_lanes() {
  return {"AVX-512", RW_ISA::WideShader::make, RW_ISA::aim_in_lanes};
}

}  // namespace raywright
