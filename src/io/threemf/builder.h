// From the objects of a 3MF file to the nodes of a scene.
#pragma once

#include "io/readers.h"
#include "io/threemf/palette.h"
#include "io/threemf/project.h"
#include "scene/contents.h"
#include "scene/solid.h"

namespace raywright::threemf {

inline constexpr size_t kMaxComponentDepth = 256;

/// Builds each object once, however often it is placed, and reads other model parts only as they are needed.
class Builder {
 public:
  /// Notes in `contents` what the nodes themselves cannot say.
  Builder(const ModelFile& file, const Package& package, ModelPart& root, const Project& project,
          Contents& contents);

  /// The group of these items of the build, which has no children if they show nothing.
  NodePtr build(std::span<const size_t> items);

  /// What the user knows an item by.
  std::string name_of(const Reference& item) const;

 private:
  /// A node, with the count of nodes on all paths under it and the depth of its components.
  struct Built {
    NodePtr node{};
    size_t placements = 1, depth = 0;
    Bounds3d bounds{};
  };

  struct Source {
    ModelPart& part;
    Palette palette;
    /// Without a value while it is being built.
    std::map<uint32_t, std::optional<Built>> built{};
  };

  /// A volume of a slicer's object.
  struct Piece {
    Built built;
    Volume::Role role;
  };

  void read_parts(const std::vector<std::string>& names);
  Source& source_of(const Reference& reference, Source& holder);
  static Object& object_of(uint32_t id, const Source& source);

  Built place(const Reference& reference, Source& holder);
  Built build_object(uint32_t id, Source& source);
  std::vector<Piece> mesh_pieces(Object& object, const ObjectSettings* settings, Source& source);
  std::vector<Piece> component_pieces(const Object& object, const ObjectSettings* settings, Source& source);
  Built build_mesh(Object& object, size_t first_triangle, size_t end_triangle, Source& source);
  Built build_lattice(const Object& object, Source& source);
  void paint(Mesh& mesh, std::span<const PaintCode> codes, size_t first_triangle);

  Built enclose(Node node, std::span<const Built> members) const;
  Built as_volume(const Built& built, const Volume& volume);
  /// If an operand is open, warns and gives the first alone, or all of them for a union.
  Built combine(Csg::Operation operation, std::span<const Built> operands);
  std::vector<Built> cut_negatives(std::span<const Piece> pieces);
  /// Null if it has no known colour.
  MaterialPtr filament(uint32_t number) const;
  MaterialPtr paint_material(uint8_t number);

  const ModelFile& file_;
  const Package& package_;
  const Project& project_;
  Contents& contents_;
  Source root_;
  /// By part_key.
  std::map<std::string, ModelPart> other_parts_;
  std::map<std::string, Source> other_sources_;
  /// For paint of a filament that has no known colour.
  std::map<uint8_t, MaterialPtr> stand_ins_;
  SolidCheck solids_;
  size_t open_objects_ = 0;
};

}  // namespace raywright::threemf
