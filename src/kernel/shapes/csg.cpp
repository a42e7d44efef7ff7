#include "kernel/shapes/csg.h"

#include "kernel/shapes/solid_mesh.h"

namespace raywright {
namespace {

/// Faces count as flush if they are this close, as a share of their coordinates. It is far above what doubles
/// round, even at a grazing angle, and far below what a ray of floats can tell apart.
constexpr double kFlushShare = 0x1p-34;

RW_KERNEL void shape_spans(const PlacedShape& shape, const Line& line, double t_min, SolidSpans& spans) {
  std::array<Crossing, SolidSpans::kRoom + 1> room;
  CrossingList list(room, t_min, kInfinityOf<double>);
  find_simple_crossings(shape.primitive, line, list);
  spans.clear();
  std::span<Crossing> found = list.found();
  if (found.empty()) return;
  if (list.full()) {
    spans.horizon = (found[SolidSpans::kRoom - 1].t + found.back().t) / 2;
    found = found.first(SolidSpans::kRoom);
  }
  spans.starts_inside = !found.front().entering;
  const double size = max_component(abs(line.origin)) + max_component(abs(shape.to_object.origin));
  for (Crossing crossing : found) {
    crossing.slack =
        static_cast<float>(kFlushShare * (size / max_component(abs(line.direction)) + std::abs(crossing.t)));
    spans.crossings[spans.count++] = crossing;
  }
}

class CsgMachine {
 public:
  RW_KERNEL CsgMachine(const Geometry& geometry, const CsgProgram& program, const Line& line)
      : geometry_(geometry), program_(program), line_(line) {
    for (size_t i = 0; i < stack_.size(); ++i) stack_[i] = &room_[i];
  }

  RW_KERNEL const SolidSpans& run(double t_min, double t_max) {
    const BoxProbe probe(line_, t_min, t_max);
    height_ = 0;
    for (size_t next = 0; next < program_.steps.size();) {
      const CsgStep& step = program_.steps[next++];
      switch (step.op) {
        case CsgStep::kOperand: push_operand(step.index, t_min); break;
        case CsgStep::kSkipIfMissed:
          if (probe.meets(step.box)) break;
          stack_[height_++]->clear();
          next = step.index;
          break;
        case CsgStep::kSkipIfEmpty: next = stack_[height_ - 1]->empty() ? step.index : next; break;
        default: combine_top(step.op);
      }
    }
    return *stack_[0];
  }

 private:
  RW_KERNEL void push_operand(uint32_t index, double t_min) {
    const CsgOperand& operand = program_.operands[index];
    const Line local = line_.through(operand.shape.to_object);
    SolidSpans& spans = *stack_[height_++];
    if (operand.mesh == NodeRef::none()) {
      shape_spans(operand.shape, local, t_min, spans);
    } else {
      MeshCrossings(geometry_, operand.mesh, local, t_min).write(spans);
    }
    for (Crossing& crossing : std::span(spans.crossings).first(spans.count)) crossing.operand = index;
  }

  RW_KERNEL void combine_top(CsgStep::Op op) {
    SolidSpans*& below = stack_[height_ - 2];
    SolidSpans*& top = stack_[--height_];
    if (top->empty() && (op == CsgStep::kUnite || op == CsgStep::kSubtract)) return;
    if (below->empty() && op == CsgStep::kUnite) return std::swap(below, top);
    const auto inside = [op](bool a, bool b) {
      return op == CsgStep::kUnite       ? a || b
             : op == CsgStep::kIntersect ? a && b
             : op == CsgStep::kSubtract  ? a && !b
                                         : b && !a;
    };
    combine(*below, *top, inside, *stack_[height_ + 1]);
    std::swap(below, stack_[height_ + 1]);
  }

  const Geometry& geometry_;
  const CsgProgram& program_;
  const Line& line_;
  size_t height_ = 0;
  std::array<SolidSpans*, CsgProgram::kStackSize + 1> stack_;
  std::array<SolidSpans, CsgProgram::kStackSize + 1> room_;
};

}  // namespace

RW_KERNEL_CALL void find_csg_crossings(const Geometry& geometry, const CsgProgram& program, const Line& line,
                                       CrossingList& list) {
  CsgMachine machine(geometry, program, line);
  for (double from = list.t_min; from < list.t_max && !list.full();) {
    const SolidSpans& spans = machine.run(from, list.t_max);
    bool inside = spans.starts_inside;
    for (Crossing crossing : std::span(spans.crossings).first(spans.count)) {
      inside = !inside;
      crossing.reversed = crossing.entering != inside;
      crossing.entering = inside;
      list.add(crossing);
    }
    from = std::max(spans.horizon, std::nextafter(from, kInfinityOf<double>));
  }
}

bool starts_in_csg(const Geometry& geometry, const CsgProgram& program, const Line& line) {
  return CsgMachine(geometry, program, line).run(0, 0).starts_inside;
}

}  // namespace raywright
