#include "job/input_names.h"

#include <set>

#include "base/file.h"
#include "base/words.h"
#include "io/formats.h"

namespace raywright {
namespace {

namespace fs = std::filesystem;

bool is_model(const fs::directory_entry& entry) {
  const ModelFormat* format = format_named_by(entry.path());
  std::error_code broken_link;
  if (format == nullptr || !entry.is_regular_file(broken_link)) return false;
  return format->mark.empty() || has_gzip_extension(entry.path()) ||
         read_file(entry.path()).find(format->mark) != std::string::npos;
}

std::set<fs::path> models_under(const fs::path& folder) {
  std::set<fs::path> models;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (is_model(*entry)) {
      models.insert(entry->path());
    }
  }
  if (models.empty()) throw Error(folder.string(), "there is no model in this folder");
  return models;
}

}  // namespace

std::vector<fs::path> with_folders_opened(std::span<const fs::path> inputs) {
  std::vector<fs::path> files;
  for (const fs::path& input : inputs) {
    std::error_code absent;
    std::ranges::copy(is_directory(input, absent) ? models_under(input) : std::set{input},
                      std::back_inserter(files));
  }
  return files;
}

std::vector<fs::path> from_common_folder(std::vector<fs::path> files) {
  for (fs::path& file : files) file = full_path(file);
  fs::path common = files.front().parent_path();
  for (const fs::path& file : files) {
    while (*file.lexically_relative(common).begin() == "..") common = common.parent_path();
  }
  for (fs::path& file : files) file = file.lexically_relative(common);
  return files;
}

std::map<fs::path, int> count_by_folder(std::span<const fs::path> files) {
  std::map<fs::path, int> counts;
  for (const fs::path& file : files) ++counts[file.parent_path()];
  return counts;
}

std::vector<fs::path> distinct_names(std::span<const fs::path> inputs) {
  std::set<fs::path> seen;
  std::map<std::string, std::vector<size_t>> by_stem;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (seen.insert(full_path(inputs[i])).second)
      by_stem[lower_case(without_extension(inputs[i].filename()).string())].push_back(i);
  }
  std::vector<fs::path> names(inputs.size());
  for (const auto& [stem, rivals] : by_stem) {
    std::vector<fs::path> files;
    for (const size_t i : rivals) files.push_back(inputs[i]);
    files = from_common_folder(std::move(files));
    const std::map<fs::path, int> in_folder = count_by_folder(files);
    for (size_t k = 0; k < rivals.size(); ++k)
      names[rivals[k]] = in_folder.at(files[k].parent_path()) == 1 ? without_extension(files[k]) : files[k];
  }
  return names;
}

}  // namespace raywright
