#include "studio/gathering.h"

#include <map>

#include "scene/contents.h"
#include "scene/shape_nodes.h"
#include "scene/strays.h"

namespace raywright {
namespace {

std::string unit_of(const Scene& scene) {
  return scene.contents ? scene.contents->unit : "";
}

/// OBJ and PLY, which have no unit, have no upward axis either. So they lie as their neighbours do.
bool names_its_up(const Scene& scene) {
  return !unit_of(scene).empty() || scene.up != Axis::kY;
}

double millimetres_in(const std::string& unit) {
  static const std::map<std::string, double> kUnits{
      {"µm", 0.001}, {"cm", 10}, {"m", 1000}, {"in", 25.4}, {"ft", 304.8}};
  const auto known = kUnits.find(unit);
  return known != kUnits.end() ? known->second : 1;
}

/// In rows from the back, in their order, each centred. `boxes` have y up, and so have the moves.
std::vector<Vec3d> moves_into_rows(std::span<const Bounds3d> boxes) {
  const auto count = static_cast<double>(boxes.size());
  double gap = 0, area = 0, widest = 0;
  for (const Bounds3d& box : boxes) gap += 0.2 * length(box.size()) / count;
  for (const Bounds3d& box : boxes) {
    area += (box.size().x + gap) * (box.size().z + gap);
    widest = std::max(widest, box.size().x);
  }
  // A few stand in one row. More would hide each other less in a block that is wider than deep.
  const double row_width = boxes.size() <= 4 ? kInfinityOf<double> : std::max(std::sqrt(2 * area), widest);
  std::vector<Vec3d> moves;
  double back = 0;
  while (moves.size() < boxes.size()) {
    size_t end = moves.size();
    double width = -gap, depth = 0;
    for (; end < boxes.size() && (end == moves.size() || width + gap + boxes[end].size().x <= row_width);
         ++end) {
      width += gap + boxes[end].size().x;
      depth = std::max(depth, boxes[end].size().z);
    }
    for (double left = -width / 2; moves.size() < end;) {
      const Bounds3d& box = boxes[moves.size()];
      moves.push_back({left - box.lower.x, -box.lower.y, back + depth / 2 - box.center().z});
      left += box.size().x + gap;
    }
    back += depth + gap;
  }
  return moves;
}

}  // namespace

Scene gathered(std::span<const std::pair<std::string, Scene>> named, Gathering how,
               const StudioOptions& options) {
  const auto measured =
      std::ranges::find_if(named, [](const auto& own) { return !unit_of(own.second).empty(); });
  const std::string unit = measured != named.end() ? unit_of(measured->second) : "";
  const auto upright_one =
      std::ranges::find_if(named, [](const auto& own) { return names_its_up(own.second); });
  const Axis common_up = options.up.value_or(upright_one != named.end() ? upright_one->second.up : Axis::kY);
  const Transform turn =
      how == Gathering::kArranged ? Transform::euler_rotation(options.rotation) : Transform{};
  std::vector<Node> parts;
  std::vector<Bounds3d> boxes;
  for (const auto& [name, scene] : named) {
    const bool has_own_up = how == Gathering::kArranged || names_its_up(scene);
    const Transform stood =
        upright(has_own_up ? options.up.value_or(scene.up) : common_up) * turn *
        Transform::scaling(Vec3d::all(millimetres_in(unit_of(scene)) / millimetres_in(unit)));
    parts.push_back({.name = name, .transform = stood, .children = {scene.root}});
    if (how != Gathering::kArranged) continue;
    const Bounds3d box = Outline(group_of({split_off_strays(scene.root).model}, stood)).bounds();
    boxes.push_back(box.empty() ? Bounds3d{{}, {}} : box);
  }
  const std::vector<Vec3d> moves = moves_into_rows(boxes);
  Node root;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (!moves.empty()) parts[i].transform.origin += moves[i];
    parts[i].transform = (upright(common_up) * turn).inverse() * parts[i].transform;
    root.children.push_back(std::make_shared<const Node>(std::move(parts[i])));
  }
  return {.root = std::make_shared<const Node>(std::move(root)),
          .up = common_up,
          .contents = std::make_shared<const Contents>(Contents{.unit = unit})};
}

}  // namespace raywright
