// The constructors that hold other things: groups, CSG and scenes.
#include <fmt/core.h>

#include "base/error.h"
#include "scene/builder/placing.h"
#include "scene/parts.h"
#include "scene/placement.h"

namespace raywright {
namespace {

constexpr int kMaxListDepth = 64;

using ItemVisitor = std::function<void(const Value&)>;

/// Goes into plain lists, and passes over `false`, which `wanted and shape` leaves.
void visit_flattened(const Value& item, const Builder& builder, const ItemVisitor& visit, int depth = 0) {
  builder.check_time();
  if (item.type() == Value::Type::kTable) {
    if (depth == kMaxListDepth)
      throw Error(fmt::format("plain lists nest deeper than the limit of {}; does one hold itself?", depth));
    item.each([&](const Value& inner) { visit_flattened(inner, builder, visit, depth + 1); });
  } else if (item.type() != Value::Type::kFlag || item.flag()) {
    visit(item);
  }
}

/// `visit` sees each thing first, and says whether it has dealt with it.
GroupContents read_contents(const Call& call, const std::function<bool(const Value&)>& visit) {
  GroupContents contents;
  const ItemVisitor add = [&](const Value& value) {
    if (visit && visit(value)) return;
    const auto* item = value.as<SceneItem>();
    if (item == nullptr) value.fail_expecting("a shape, a group or a light");
    contents.add(*item);
    call.builder.make_room(bytes_of(contents.nodes));
  };
  call.arguments.each_item([&](const Value& item) { visit_flattened(item, call.builder, add); });
  return contents;
}

struct MakeGroup {
  static constexpr Heading kHeading{"group", "Places things together"};

  static void declare(Schema& schema) {
    schema.value({"shapes, groups and lights", "", Key::kAllItems}, "Contents");
  }
  static Unplaced make(const Call& call) {
    // Were it to throw within the braces, g++ 12 would destroy the node wrongly.
    GroupContents contents = read_contents(call, nullptr);
    return {{}, std::move(contents)};
  }
};

template <Csg::Operation kOperation>
struct MakeCsg {
  static constexpr Heading kHeading = std::to_array<Heading>({
      {"union", "All that is in any of them"},
      {"intersection", "All that is in each of them"},
      {"difference", "The first, less all the others"},
  })[static_cast<size_t>(kOperation)];

  static void declare(Schema& schema) { schema.value({"solids", "", Key::kAllItems}, "Contents"); }

  static Unplaced make(const Call& call) {
    GroupContents contents = read_contents(call, [&](const Value& value) {
      const auto* item = value.as<SceneItem>();
      if (item == nullptr || !item->node) value.fail_expecting("a solid");
      if (item->lights) value.fail("holds a light, and is not just a solid");
      if (item->size.moves) value.fail("moves; give 'move' and 'spin' to the whole, and not to an operand");
      if (const auto fault = call.builder.why_not_solid(item->node))
        value.fail("is not a closed solid, since " + *fault);
      return false;
    });
    if (contents.nodes.empty()) throw Error("it needs at least one solid");
    const size_t bytes = bytes_of(contents.nodes);
    return {{.shape = call.builder.hold(Csg{kOperation, std::move(contents.nodes)}, bytes)},
            {.size = contents.size}};
  }
};

struct MakeParts {
  static constexpr Heading kHeading{
      "parts", "Those parts of a model or a group whose names match a pattern, where they stand"};
  Value whole, only, hidden;

  void declare(Schema& schema) {
    whole = schema.required().value({"the whole", "", 1}, "Item");
    only = schema.value({"only", "Patterns, with * and ?, of the parts to keep; by default, all"},
                        "string|string[]");
    hidden = schema.value({"hide", "Likewise, of those to leave out"}, "string|string[]");
  }

  Unplaced make(const Call& call) const {
    const auto* item = whole.as<SceneItem>();
    if (item == nullptr || !item->node) whole.fail_expecting("a model or a group");
    const auto patterns_in = [&](const Value& value) {
      std::vector<std::string> patterns;
      visit_flattened(value, call.builder,
                      [&](const Value& pattern) { patterns.emplace_back(pattern.text()); });
      check_patterns(part_names(*item->node), patterns);
      return patterns;
    };
    NodePtr left = item->node;
    if (only) left = only_parts(left, patterns_in(only));
    if (hidden) left = without_parts(left, patterns_in(hidden));
    // What was copied or split off is held too.
    size_t bytes = 0;
    for_each_placement(*left, [&](const Placement& part) {
      const auto* mesh = std::get_if<MeshPtr>(part.shape);
      bytes += sizeof(Node) + (mesh != nullptr && mesh->use_count() == 1 ? bytes_of(**mesh) : 0);
    });
    // As in rw.model, a material replaces the file's own.
    Unplaced unplaced{{.replaces_materials = true}};
    unplaced.contents.add({.node = call.builder.hold(*left, bytes), .size = UnfoldedSize::of(*left)});
    return unplaced;
  }
};

void gather_lights(const LightGroup& group, const Transform& parent, std::vector<Light>& lights) {
  const Transform transform = parent * group.transform;
  if (group.light) lights.push_back(transformed(*group.light, transform));
  for (const Shared<LightGroup>& child : group.children) gather_lights(*child, transform, lights);
}

/// Takes the value if it is of the slot's kind.
template <typename Kind>
bool take_only_one(const Value& value, std::optional<Kind>& slot, std::string_view kind) {
  const auto* object = value.as<Shared<Kind>>();
  if (object == nullptr) return false;
  if (slot) value.fail(fmt::format("is a second {}; a scene has one at most", kind));
  slot = **object;
  return true;
}

template <bool kWantsStudio>
struct MakeScene {
  static constexpr Heading kHeading = kWantsStudio
                                          ? Heading{"studio", "A scene, set in the studio that a model gets"}
                                          : Heading{"scene", "A scene that is complete in itself"};
  Scene scene{.root = nullptr, .wants_studio = kWantsStudio};
  Shared<Camera> camera;
  Placing placing;

  void declare(Schema& schema) {
    schema.value({"shapes, groups, lights, one environment and one camera", "", Key::kAllItems},
                 "Contents|Camera|Environment");
    if (kWantsStudio) schema.choice({"up"}, scene.up, {"x", "y", "z"});
    schema.begin_section("Settings");
    schema.object({"camera", "Without one, the scene is framed automatically"}, camera);
    schema.size({"size", "Of the picture: {width, height}"}, scene.size);
    schema.color({"ambient", "Light that the classic methods add"}, scene.ambient, kZeroOrMore);
    schema.object({"material", "For whatever has none of its own"}, placing.material);
  }

  Shared<Scene> make(const Call& call) {
    if (camera) scene.camera = *camera;
    std::optional<Environment> environment;
    GroupContents contents = read_contents(call, [&](const Value& value) {
      return take_only_one(value, scene.camera, "camera") || take_only_one(value, environment, "environment");
    });
    const SceneItem all = placing.place(call, {{}, std::move(contents)});
    scene.root = all.node;
    scene.lights.reserve(all.size.lights);
    if (all.lights) gather_lights(*all.lights, {}, scene.lights);
    if (environment) scene.environment = *environment;
    const size_t bytes = bytes_of(scene.lights);
    return call.builder.hold(std::move(scene), bytes);
  }
};

}  // namespace

Constructors group_constructors() {
  using enum Csg::Operation;
  return {Constructor::of<MakeScene<false>>("scenes"),
          Constructor::of<MakeScene<true>>("scenes"),
          Constructor::of<Placed<MakeGroup>>("scenes"),
          Constructor::of<Placed<MakeParts>>("scenes"),
          Constructor::of<Placed<MakeCsg<kUnion>>>("csg"),
          Constructor::of<Placed<MakeCsg<kIntersection>>>("csg"),
          Constructor::of<Placed<MakeCsg<kDifference>>>("csg")};
}

}  // namespace raywright
