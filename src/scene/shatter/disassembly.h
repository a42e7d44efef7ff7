// An exploded view of an assembly. Each part leaves the way that the others least block, and after those that
// do (after Li, Agrawala, Curless and Salesin 2008, "Automated generation of interactive 3D exploded view
// diagrams").
#pragma once

#include <functional>

#include "scene/shatter/shatter.h"

namespace raywright {

struct LineHit {
  uint32_t part_id;
  Vec3d position;
};

/// For each start: every surface along the direction, in order. Any thread may call it.
using LineProbe =
    std::function<std::vector<std::vector<LineHit>>(std::span<const Vec3d> starts, Vec3d direction)>;
using LineProbeMaker = std::function<LineProbe(const NodePtr& root)>;

class Disassembly {
 public:
  /// Planning takes time as the square of their number.
  static constexpr size_t kMostParts = 2000;

  /// The parts must outlive this.
  Disassembly(std::span<const Shard> parts, Vec3d up, const LineProbeMaker& make_probe);

  /// `progress` runs from 0, assembled, to 1. `spread` scales every part's way. None sinks below the
  /// assembly's foot.
  std::vector<NodePtr> at(double progress, double spread) const;

 private:
  struct Step {
    uint32_t part;
    /// An earlier step, whose part this one is carried along by; or kNone.
    uint32_t carrier = kNone;
    /// From there.
    Vec3d way{};
    /// It moves once those of lower stages have.
    int stage = 0;
  };

  std::span<const Shard> parts_;
  Vec3d up_;
  /// In the order of assembly.
  std::vector<Step> steps_;
  int stages_ = 1;
};

}  // namespace raywright
