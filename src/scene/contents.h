// What a model file holds besides the shapes that are shown.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace raywright {

struct Mesh;

/// One of a slicer project's build plates.
struct Plate {
  std::string name;
  /// With a name for each copy.
  std::vector<std::string> parts;
};

struct Contents {
  /// The unit of length, such as "mm". Empty if the format has none.
  std::string unit{};
  /// The names by which each can be chosen.
  std::vector<std::string> cameras{}, animations{}, variants{};
  /// If options have left parts out: the names that there were before.
  std::vector<std::string> all_parts{};
  /// Empty unless there are several.
  std::vector<Plate> plates{};
  /// Counting from 1.
  std::optional<size_t> shown_plate{};
  /// How many more triangles a mesh has than in the file, from being divided along the edges of its paint.
  std::map<const Mesh*, size_t> added_triangles{};
};

}  // namespace raywright
