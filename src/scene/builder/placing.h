// The parameters that every shape and group has.
#pragma once

#include "scene/builder/constructor.h"

namespace raywright {

/// What a group holds.
struct GroupContents {
  std::vector<NodePtr> nodes{};
  std::vector<Shared<LightGroup>> lights{};
  UnfoldedSize size{};

  void add(const SceneItem& item);
};

/// A node that is yet to be placed, and what goes in it.
struct Unplaced {
  Node node;
  GroupContents contents{};
};

struct Placing {
  Value matrix;
  Vec3d scale = Vec3d::all(1), rotate{}, translate{}, move{}, turn{};
  MaterialPtr material;
  Shared<Medium> interior, exterior;
  std::string name;

  void declare(Schema& schema);
  SceneItem place(const Call& call, Unplaced unplaced) const;
  /// At a time while the shutter is open.
  Transform transform_at(const Transform& first, double time) const;
  void check_media(const Call& call, const Unplaced& unplaced) const;
};

/// Makes a constructor of one whose `make` gives an Unplaced, or only a Node.
template <typename Maker>
struct Placed : Maker {
  Placing placing;

  void declare(Schema& schema) {
    Maker::declare(schema);
    placing.declare(schema);
  }
  SceneItem make(const Call& call) const { return placing.place(call, Unplaced{Maker::make(call)}); }
};

template <typename... Makers>
Constructors placed_constructors(std::string_view family) {
  return {Constructor::of<Placed<Makers>>(family)...};
}

/// `to` less `from`, which must differ.
Vec3d axis_between(const Call& call, Vec3d from, Vec3d to);

}  // namespace raywright
