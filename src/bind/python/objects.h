// What the constructors and the readers make, in Python's hands.
#pragma once

#include "bind/python/call.h"
#include "scene/builder/object.h"

namespace raywright::python {

/// An animation is held as its first scene.
struct Held {
  Object object;
  /// For a scene that was read from one.
  std::filesystem::path file{};
  /// A script may have more to say as it makes later frames.
  std::shared_ptr<Inbox> inbox{};
  /// For a camera: whether it was told what is up.
  bool has_up = false;

  /// Throws unless it is one.
  const Scene& scene() const;
  /// Unless it was loaded: of the things that were put together, each with no name in it is named by its
  /// place.
  Held with_things_named() const;
  /// What messages call it.
  std::string name() const { return file.empty() ? "the scene" : file.string(); }
  std::shared_ptr<Inbox> inbox_or_new() const { return inbox ? inbox : std::make_shared<Inbox>(); }
};

void bind_objects(nb::module_& module);
void bind_constructors(nb::module_& module);

}  // namespace raywright::python
