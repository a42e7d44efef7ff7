#include "material/medium.h"

#include <vector>

namespace raywright {
namespace {

MediumPtr with_grids(const Medium& medium, const MediumGrids& grids,
                     std::vector<std::shared_ptr<const void>> owners) {
  struct Store {
    Medium medium;
    MediumGrids grids;
    std::vector<std::shared_ptr<const void>> owners;
  };
  const auto store = std::make_shared<Store>(Store{medium, grids, std::move(owners)});
  store->medium.grids = &store->grids;
  return {store, &store->medium};
}

}  // namespace

MediumPtr with_volumes(const Medium& medium, const Volume& density, const Volume& albedo,
                       const Volume& glow) {
  const auto placed = [](const Volume& volume) {
    return volume.grid ? PlacedGrid{*volume.grid, volume.to_grid} : PlacedGrid{};
  };
  return with_grids(medium, {placed(density), placed(albedo), placed(glow)},
                    {density.grid, albedo.grid, glow.grid});
}

MediumPtr transformed(const MediumPtr& medium, const Transform& transform) {
  if (!medium || medium->grids == nullptr || transform == Transform{}) return medium;
  MediumGrids grids = *medium->grids;
  for (PlacedGrid* own : {&grids.density, &grids.albedo, &grids.glow})
    own->to_grid = own->to_grid * transform.inverse();
  return with_grids(*medium, grids, {medium});
}

}  // namespace raywright
