// Deciding which pixels need more samples.
#pragma once

#include "render/block_sampler.h"

namespace raywright {

/// Sets the block's needs from the noise that `taken` samples have left, and drops the pixels that are done.
void revise_needs(Block& block, const Film& film, const RenderSettings& settings, int taken);

/// After one sample at each centre, keeps only the pixels that differ from a neighbour. Those start afresh,
/// as their centres would count for too much.
void keep_only_edges(std::vector<Block>& blocks, Film& film, float exposure);

}  // namespace raywright
