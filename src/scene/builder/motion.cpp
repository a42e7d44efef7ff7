// The constructors of animations, and of things that shatter.
#include "scene/animation.h"
#include "scene/builder/placing.h"

namespace raywright {
namespace {

struct MakeAnimation {
  static constexpr Heading kHeading{"animation", "Frame k is the scene at the time k / fps"};
  Value function;
  AnimationSource animation{.seconds = 0, .fps = 30};

  void declare(Schema& schema) {
    function =
        schema.required().value({"the function", "From the time, in seconds, to a scene", 1}, "SceneAtTime");
    schema.required().number({"seconds"}, animation.seconds, kPositiveNumber);
    schema.number({"fps"}, animation.fps, kFrameRate);
  }
  Shared<AnimationSource> make(const Call& call) {
    if (function.type() != Value::Type::kFunction)
      function.fail_expecting("a function from the time to a scene");
    animation.function = function.keep();
    return call.builder.hold(animation);
  }
};

struct MakeShatter {
  static constexpr Heading kHeading{"shatter", "A shape, a model or a group, in pieces"};
  Value whole;
  Breakage breakage{.whole = {}, .fragments = kDefaultFragments, .inside = {}};
  std::optional<Vec3d> from;
  Burst burst;
  std::optional<double> floor;

  void declare(Schema& schema) {
    whole = schema.required().value({"what to break", "", 1}, "Item");
    if (const Value pieces = schema.value({"pieces", "So many fragments, or its own parts"}, "integer",
                                          {"parts"}, std::to_string(kDefaultFragments))) {
      const bool is_word = pieces.type() == Value::Type::kText && pieces.choice(Schema::Words{"parts"}) == 0;
      breakage.fragments = is_word ? 0 : static_cast<int>(pieces.integer(1, kMaxFragments));
    }
    schema.integer({"seed"}, breakage.seed, 0, UINT32_MAX);
    schema.object({"inside", "The material of the new faces"}, breakage.inside);
    schema.vector({"from", "What the pieces move away from; by default, the middle"}, from);
    schema.number({"spread", "Each moves by this many times its distance"}, burst.spread);
    schema.number({"spin", "Each turns by about this angle"}, burst.spin);
    schema.number({"drop", "Each falls this far"}, burst.drop);
    schema.number({"floor", "The y that none sinks below"}, floor);
  }

  Unplaced make(const Call& call) const {
    const auto* item = whole.as<SceneItem>();
    if (item == nullptr || !item->node || item->lights)
      whole.fail_expecting("a shape, a model or a group of them");
    Breakage how = breakage;
    how.whole = item->node;
    const std::span<const Shard> shards = call.builder.shards(how);
    Burst flight = burst;
    flight.from = from ? *from : bounds_of(shards).center();
    if (floor) flight.floor = *floor;
    Unplaced pieces;
    for (NodePtr& piece : fling(shards, flight)) {
      const UnfoldedSize size = UnfoldedSize::of(*piece);
      pieces.contents.add({.node = std::move(piece), .size = size});
    }
    return pieces;
  }
};

}  // namespace

Constructors motion_constructors() {
  return {Constructor::of<MakeAnimation>("motion"), Constructor::of<Placed<MakeShatter>>("motion")};
}

}  // namespace raywright
