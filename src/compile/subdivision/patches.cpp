#include "compile/subdivision/patches.h"

#include "base/parallel.h"

namespace raywright {

const PatchList::Entry& PatchList::place(const Subdivision& subdivision, const Placement& placement) {
  const bool painted = !subdivision.cage->colors.empty() && !placement.replaces_materials;
  const auto [number, added] = numbers_.try_emplace({&subdivision, painted}, entries_.size());
  if (added) add(subdivision, painted);
  const Entry& entry = entries_[number->second];
  patches_.sources[number->second].places.push_back(placement.to_world *
                                                    Transform::translation(entry.center));
  return entry;
}

void PatchList::add(const Subdivision& subdivision, bool painted) {
  const LimitSurface surface(subdivision);
  const std::vector<uint16_t>& materials = subdivision.cage->face_materials;
  std::vector<BvhItem> items(surface.face_count());
  std::vector<uint16_t> slots(materials.empty() ? 0 : items.size());
  parallel_for(items.size(), 16, [&](size_t i) {
    const auto number = static_cast<uint32_t>(i);
    const LimitFace face(surface, number);
    Bounds3d box;
    for (const Wedge& wedge : face.wedges()) box.extend(face.bounds(wedge));
    items[i] = {round_outwards(box), NodeRef::to(NodeRef::kPatch, patches_.face_count + number).diced()};
    if (!slots.empty()) slots[i] = materials[surface.source_face(number)];
  });
  entries_.push_back(
      {build_bvh({}, items, bvhs_), {.slots = storage_.keep(std::move(slots))}, surface.center()});
  const Bounds3f& box = entries_.back().bvh.bounds;
  patches_.sources.push_back({surface, painted, {to_double(box.lower), to_double(box.upper)}});
  patches_.face_count += surface.face_count();
}

std::shared_ptr<PatchSources> PatchList::finish() {
  return patches_.face_count > 0 ? std::make_shared<PatchSources>(std::move(patches_)) : nullptr;
}

void PatchSources::look_from(const Viewpoint& viewpoint) {
  for (Source& source : sources) source.fineness = Fineness::seen_from(viewpoint, source.places, source.box);
}

}  // namespace raywright
