#include "support/bsdf_probe.h"

#include "kernel/simd/instruction_sets.h"

RW_DECLARE_FOR_EACH_ISA(raywright::WidthProbes, raywright_probes)

namespace raywright {

BsdfProbe::~BsdfProbe() = default;

std::vector<WidthProbes> supported_probes() {
  std::vector<WidthProbes> supported = RW_GATHER_FROM_EACH_ISA(WidthProbes, raywright_probes);
  supported.push_back(probes_for<float>("scalar"));
  return supported;
}

}  // namespace raywright
