#include "studio/shutter.h"

#include <map>

namespace raywright {
namespace {

class NodePairer {
 public:
  explicit NodePairer(double share) : share_(share) {}

  NodePtr pair(const std::vector<NodePtr>& moments) {
    const NodePtr& first = moments.front();
    const auto all = [&](const auto& holds) { return std::ranges::all_of(moments, holds); };
    if (all([&](const NodePtr& node) { return node == first; }) ||
        !all([&](const NodePtr& node) { return node->shape.index() == first->shape.index(); }))
      return first;
    NodePtr& result = known_[moments];
    if (result) return result;
    Node copy = *first;
    if (!copy.trajectory && !all([&](const NodePtr& node) { return node->transform == first->transform; }))
      copy.trajectory = std::make_shared<Trajectory>(trajectory_through(moments));
    // Where children come or go, there is no telling which is which.
    if (all([&](const NodePtr& node) { return node->children.size() == first->children.size(); })) {
      std::vector<NodePtr> own(moments.size());
      for (size_t i = 0; i < copy.children.size(); ++i) {
        std::ranges::transform(moments, own.begin(), [&](const NodePtr& node) { return node->children[i]; });
        copy.children[i] = pair(own);
      }
    }
    const bool is_same = copy.trajectory == first->trajectory && copy.children == first->children;
    return result = is_same ? first : std::make_shared<Node>(std::move(copy));
  }

 private:
  Trajectory trajectory_through(const std::vector<NodePtr>& moments) const {
    Trajectory whole;
    for (const NodePtr& node : moments) whole.keys.push_back(node->transform);
    Trajectory part = whole;
    for (size_t i = 0; i < part.keys.size(); ++i)
      part.keys[i] = whole.at(share_ * static_cast<double>(i) / static_cast<double>(part.keys.size() - 1));
    return part;
  }

  double share_;
  std::map<std::vector<NodePtr>, NodePtr> known_;
};

}  // namespace

NodePtr with_trajectories(std::span<const NodePtr> moments, double share) {
  return NodePairer(share).pair({moments.begin(), moments.end()});
}

CameraMotion part_of(CameraMotion motion, double share) {
  motion.travel *= share;
  motion.turn.degrees *= share;
  return motion;
}

}  // namespace raywright
