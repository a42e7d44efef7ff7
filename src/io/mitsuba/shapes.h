// Mitsuba's shapes, with what they are made of.
#pragma once

#include "io/mitsuba/bsdfs.h"
#include "io/mitsuba/media.h"

namespace raywright::mitsuba {

class Shapes {
 public:
  /// `shutter` is when it opens and closes.
  Shapes(Values& values, MediumList& media, const std::array<double, 2>& shutter)
      : values_(values), media_(media), bsdfs_(values), shutter_(shutter) {}

  /// All that the scene shows.
  NodePtr read(const Plugin& scene);

 private:
  struct Made {
    NodePtr node{};
    /// Once it is unfolded.
    size_t placements = 0;
  };

  /// Of the shapes within.
  Made group(const Plugin& parent);
  Made make(const Plugin& own);
  Bsdfs::Made material(const Plugin& own);
  /// In its own space, unless `is_placed` is set.
  Node geometry(const Plugin& own, bool keeps_colors, bool& is_placed);
  MeshPtr mesh(const Plugin& own, bool keeps_colors);
  Node curves(const Plugin& own) const;

  Values& values_;
  MediumList& media_;
  Bsdfs bsdfs_;
  std::array<double, 2> shutter_;
  std::map<const Plugin*, Made> known_;
  std::map<std::string, Shared<ModelFile>> serialized_;
  MaterialPtr plain_;
};

}  // namespace raywright::mitsuba
