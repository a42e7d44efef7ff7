// One generated model, saved in each form that the readers are timed on.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace raywright::bench {

struct SampleFile {
  std::string form;
  std::filesystem::path path;
  size_t triangles;
};

/// A rippled ring of about this many triangles, with the digits and indentation that CAD programs write.
std::vector<SampleFile> write_sample_files(size_t triangles, const std::filesystem::path& folder);

}  // namespace raywright::bench
