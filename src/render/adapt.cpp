#include "render/adapt.h"

#include "base/parallel.h"
#include "render/edges.h"

namespace raywright {
void keep_only_edges(std::vector<Block>& blocks, Film& film, float exposure) {
  const Image<uint8_t> edges = find_edges(film, exposure);
  parallel_for(blocks.size(), 256, [&](size_t i) {
    uint64_t kept = 0;
    for_each_pixel(blocks[i], film.size, [&](Pixel pixel, uint64_t bit) {
      if (edges.at(pixel.x, pixel.y) == 0) return;
      kept |= bit;
      film.at(pixel.x, pixel.y) = {};
    });
    blocks[i].pixels = kept;
  });
  std::erase_if(blocks, [](const Block& block) { return block.pixels == 0; });
}

}  // namespace raywright
