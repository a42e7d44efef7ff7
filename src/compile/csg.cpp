#include "compile/csg.h"

#include "kernel/shapes/csg.h"

namespace raywright {
namespace {

/// Makes a binary tree first, so that each union can be balanced by place and each subtree bounded.
class CsgCompiler {
 public:
  explicit CsgCompiler(BuildContext& context) : context_(context) {}

  std::optional<Piece> compile(const Csg& csg, Placement placement) {
    placement.to_world = {};
    Terms whole;
    collect(csg, placement, whole);
    const uint32_t root = unite(whole);
    if (root == kNone) return std::nullopt;
    emit(root);
    const CsgProgram program{context_.storage.keep(std::move(steps_)),
                             context_.storage.keep(std::move(operands_))};
    return Piece{&context_.storage.keep_one(program), terms_[root].box};
  }

 private:
  struct Term {
    CsgStep::Op op;
    /// Two terms, or an operand's number.
    uint32_t first, second;
    Bounds3d box;
    /// How much of the stack it needs.
    int height = 1;
    /// If so, `first` is the number of an open difference, and the height is not yet known.
    bool is_open = false;
  };

  /// The members of a union. Where one term is meant, kNone is the empty solid.
  using Terms = std::vector<uint32_t>;

  /// A difference that later ones may still add to. Holes that are cut one by one so come to one balanced
  /// tree, as if they had been cut at once.
  struct OpenDifference {
    Terms body, cutters;
  };

  void collect(const Node& node, const Placement& parent, Terms& members) {
    for_each_placement(
        node, [&](const Placement& placement) { collect(placement, members); }, parent);
  }

  void collect(const Placement& placement, Terms& members) {
    if (!is_finite(placement.to_world.inverse().origin)) return;
    if (const auto* csg = std::get_if<Shared<Csg>>(placement.shape))
      return collect(**csg, placement, members);
    if (const MeshPtr mesh = context_.mesh_of(*placement.shape)) return collect(mesh, placement, members);
    for (const Piece& piece : context_.pieces_of(*placement.shape)) {
      add_operand({{placement.to_world.inverse(), piece.primitive, context_.materials.index_of(placement)}},
                  placement.to_world.bounds(piece.bounds), placement, members);
    }
  }

  void collect(const MeshPtr& mesh, const Placement& placement, Terms& members) {
    const auto& [bvh, part, center, storage] = context_.bvh_of(mesh, /*is_solid=*/true);
    const Transform to_world = placement.to_world * Transform::translation(center);
    add_operand({{to_world.inverse(), {}, context_.materials.index_of(placement)},
                 bvh.root,
                 context_.add_part(part, *mesh, placement)},
                to_world.bounds({to_double(bvh.bounds.lower), to_double(bvh.bounds.upper)}), placement,
                members);
  }

  void collect(const Csg& csg, const Placement& placement, Terms& members) {
    if (csg.operands.empty()) return;
    const auto collect_from = [&](size_t first, const Placement& parent, Terms& into) {
      for (const NodePtr& operand : std::span(csg.operands).subspan(first)) collect(*operand, parent, into);
    };
    if (csg.operation == Csg::Operation::kUnion) return collect_from(0, placement, members);
    const size_t first_operand = operands_.size();
    Terms body;
    collect(*csg.operands.front(), placement, body);
    if (body.empty()) return;
    // A cut shows the material of what is cut, unless the cutter has one of its own.
    Placement cutter = placement;
    cutter.material = materials_[first_operand];
    if (csg.operation == Csg::Operation::kDifference) {
      Terms cutters;
      collect_from(1, cutter, cutters);
      return members.push_back(subtract(std::move(body), cutters));
    }
    uint32_t result = unite(body);
    for (const NodePtr& operand : std::span(csg.operands).subspan(1)) {
      Terms own;
      collect(*operand, cutter, own);
      const uint32_t other = unite(own);
      const Bounds3d box = other == kNone ? Bounds3d{} : overlap(terms_[result].box, terms_[other].box);
      if (box.empty()) return;
      result = join(CsgStep::kIntersect, result, other, box);
    }
    members.push_back(result);
  }

  /// (a - b) - c is a - (b + c). And ((a - b) + d) - c is (a + d) - (b + c), if d keeps clear of b.
  uint32_t subtract(Terms body, const Terms& cutters) {
    const auto cuts_in = [&](uint32_t term) {
      return terms_[term].is_open ? open_[terms_[term].first].cutters.size() : 0;
    };
    std::iter_swap(std::ranges::max_element(body, {}, cuts_in), body.end() - 1);
    uint32_t result = body.back();
    const Bounds3d whole = box_of(body), rest = box_of(std::span(body).first(body.size() - 1));
    const auto meets_rest = [&](uint32_t term) { return !overlap(terms_[term].box, rest).empty(); };
    if (terms_[result].is_open &&
        (rest.empty() || std::ranges::none_of(open_[terms_[result].first].cutters, meets_rest))) {
      body.pop_back();
    } else {
      result = static_cast<uint32_t>(terms_.size());
      terms_.push_back({CsgStep::kSubtract, static_cast<uint32_t>(open_.size()), 0, {}, 0, true});
      open_.emplace_back();
    }
    terms_[result].box = whole;
    OpenDifference& difference = open_[terms_[result].first];
    difference.body.insert(difference.body.end(), body.begin(), body.end());
    difference.cutters.insert(difference.cutters.end(), cutters.begin(), cutters.end());
    return result;
  }

  uint32_t closed(uint32_t term) {
    if (!terms_[term].is_open) return term;
    OpenDifference difference = std::move(open_[terms_[term].first]);
    const uint32_t body = unite(difference.body);
    const uint32_t cut = unite(difference.cutters);
    return cut == kNone ? body : join(CsgStep::kSubtract, body, cut, terms_[body].box);
  }

  Bounds3d box_of(std::span<const uint32_t> members) const {
    Bounds3d box;
    for (const uint32_t term : members) box.extend(terms_[term].box);
    return box;
  }

  void add_operand(const CsgOperand& operand, const Bounds3d& box, const Placement& placement,
                   Terms& members) {
    if (box.empty()) return;
    members.push_back(static_cast<uint32_t>(terms_.size()));
    terms_.push_back({CsgStep::kOperand, static_cast<uint32_t>(operands_.size()), 0, box});
    operands_.push_back(operand);
    materials_.push_back(placement.material);
  }

  uint32_t unite(std::span<uint32_t> members) {
    if (members.size() < 2) return members.empty() ? kNone : closed(members.front());
    Bounds3d centers;
    for (const uint32_t term : members) centers.extend(terms_[term].box.center());
    const int axis = max_axis(centers.size());
    const size_t middle = members.size() / 2;
    std::ranges::nth_element(members, members.begin() + static_cast<ptrdiff_t>(middle), {},
                             [&](uint32_t term) { return terms_[term].box.center()[axis]; });
    const uint32_t first = unite(members.first(middle));
    const uint32_t second = unite(members.subspan(middle));
    return join(CsgStep::kUnite, first, second, box_of(std::array{first, second}));
  }

  uint32_t join(CsgStep::Op op, uint32_t first, uint32_t second, Bounds3d box) {
    const int one = terms_[first].height;
    const int other = terms_[second].height;
    terms_.push_back({op, first, second, box, one == other ? one + 1 : std::max(one, other)});
    return static_cast<uint32_t>(terms_.size() - 1);
  }

  void emit(uint32_t number) {
    const Term& term = terms_[number];
    const size_t bound = steps_.size();
    steps_.push_back({CsgStep::kSkipIfMissed, 0, round_outwards(term.box)});
    if (term.op == CsgStep::kOperand) {
      steps_.push_back({CsgStep::kOperand, term.first});
    } else {
      const bool swapped = terms_[term.second].height > terms_[term.first].height;
      const CsgStep::Op op = swapped && term.op == CsgStep::kSubtract ? CsgStep::kSubtractFrom : term.op;
      emit(swapped ? term.second : term.first);
      const size_t shortcut = steps_.size();
      const bool needs_first = op == CsgStep::kIntersect || op == CsgStep::kSubtract;
      if (needs_first) steps_.push_back({CsgStep::kSkipIfEmpty});
      emit(swapped ? term.first : term.second);
      steps_.push_back({op});
      if (needs_first) steps_[shortcut].index = static_cast<uint32_t>(steps_.size());
    }
    steps_[bound].index = static_cast<uint32_t>(steps_.size());
  }

  BuildContext& context_;
  std::vector<Term> terms_;
  std::vector<OpenDifference> open_;
  std::vector<CsgStep> steps_;
  std::vector<CsgOperand> operands_;
  /// Of each operand.
  std::vector<const Material*> materials_;
};

static_assert(kMaxPlacements <= size_t{1} << (CsgProgram::kStackSize - 1));

}  // namespace

std::optional<Piece> compile_csg(const Csg& csg, const Placement& placement, BuildContext& context) {
  return CsgCompiler(context).compile(csg, placement);
}

}  // namespace raywright
