// One picture, from a request to a file's bytes.
#pragma once

#include <string>

#include "compile/compile.h"
#include "image/image_file.h"
#include "job/request.h"
#include "render/expose.h"

namespace raywright {

class Still {
 public:
  /// Reads and prepares everything, so that whatever is wrong is thrown before the long work starts.
  Still(const Request& request, ImageFormat format);

  /// Whether the picture is made from that file: the input, or anything that it names.
  bool reads(const std::filesystem::path& path) const;

  std::string render(const ProgressSink& progress = {}) const;

 private:
  ImageFormat format_;
  Background background_;
  RenderSettings settings_;
  std::vector<std::filesystem::path> files_read_;
  CompiledWorld compiled_;
  View view_;
  std::optional<Backdrop> backdrop_;
};

}  // namespace raywright
