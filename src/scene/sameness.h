// Whether two hierarchies describe the same things, though a script made each anew.
#pragma once

#include "scene/scene.h"

namespace raywright {

/// What they share is not looked into, and nothing is compared twice.
bool are_alike(const NodePtr& one, const NodePtr& other);

bool are_alike(const MaterialPtr& one, const MaterialPtr& other);

/// In all but their materials.
bool have_same_geometry(const NodePtr& one, const NodePtr& other);
bool have_same_geometry(const MeshPtr& one, const MeshPtr& other);

/// In shapes, lights, surroundings and camera.
bool are_alike(const Scene& one, const Scene& other);

}  // namespace raywright
