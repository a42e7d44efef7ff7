#define RW_ISA avx2
#include "render/lanes/aiming.h"
#include "render/lanes/plain_shader.h"

namespace raywright {

LaneSet avx2_lanes() {
  return {"AVX2", RW_ISA::WideShader::make, RW_ISA::aim_in_lanes};
}

}  // namespace raywright
