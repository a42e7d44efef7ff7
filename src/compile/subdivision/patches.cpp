#include "compile/subdivision/patches.h"

#include "base/parallel.h"

namespace raywright {

const PatchList::Entry& PatchList::place(const Subdivision& subdivision, const Placement& placement) {
  const bool painted = !subdivision.cage->colors.empty() && !placement.replaces_materials;
  const auto [number, added] = numbers_.try_emplace({&subdivision, painted}, entries_.size());
  if (added) add(subdivision, painted);
  Entry& entry = entries_[number->second];
  entry.places.push_back(placement.to_world * Transform::translation(entry.center));
  return entry;
}

void PatchList::add(const Subdivision& subdivision, bool painted) {
  const LimitSurface surface(subdivision);
  const std::vector<uint16_t>& materials = subdivision.cage->face_materials;
  std::vector<TreeItem> items(surface.face_count());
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
      {build_tree({}, items, trees_), {.slots = storage_.keep(std::move(slots))}, surface.center()});
  patches_.sources.push_back({surface, painted});
  patches_.face_count += surface.face_count();
}

void PatchList::finish(const Viewpoint& viewpoint, World& world) {
  if (patches_.face_count == 0) return;
  for (size_t i = 0; i < entries_.size(); ++i) {
    const Bounds3f& box = entries_[i].tree.bounds;
    patches_.sources[i].fineness =
        Fineness::seen_from(viewpoint, entries_[i].places, {to_double(box.lower), to_double(box.upper)});
  }
  world.patches = &storage_.keep_one(std::move(patches_));
}

}  // namespace raywright
