// One picture, from a scene to a file's bytes.
#pragma once

#include <string>

#include "image/image_file.h"
#include "job/request.h"
#include "job/set.h"

namespace raywright {

/// The scenes of a request's input, and all the files that were read for them.
struct Input {
  explicit Input(const Request& request);

  /// Whether the pictures are made from that file: the input, or anything that it names.
  bool reads(const std::filesystem::path& path) const;

  std::vector<Scene> scenes;
  /// The request's, with its environment read.
  StudioOptions studio;
  std::vector<std::filesystem::path> files;
};

class Still {
 public:
  /// Prepares everything, so that whatever is wrong is thrown before the long work starts. The request must
  /// outlive this.
  Still(const Request& request, Scene scene, const StudioOptions& studio, ImageFormat format);

  std::string render(const ProgressSink& progress = {});

  /// The bytes of a PLY file of the radiosity solution.
  std::string export_patches();

 private:
  const Request& request_;
  ImageFormat format_;
  RenderSettings settings_;
  bool from_course_;
  std::optional<Set> set_;
};

}  // namespace raywright
