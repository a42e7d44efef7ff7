#include "job/outputs.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/words.h"

namespace raywright {
namespace {

namespace fs = std::filesystem;

/// The last run of # in a file's name: where it starts, and its length.
std::pair<size_t, size_t> number_field(const std::string& name) {
  const size_t end = name.find_last_of('#') + 1;
  const size_t start = end == 0 ? 0 : name.find_last_not_of('#', end - 1) + 1;
  return {start, end - start};
}

bool has_extension(const fs::path& path, std::string_view extension) {
  return equals_ignoring_case(path.extension().string(), extension);
}

/// A file's stem. Where stems are the same, the whole name; where those are too, its folders as well, as far
/// up as they differ.
std::vector<fs::path> distinct_names(std::span<const fs::path> inputs) {
  std::vector<fs::path> full;
  std::set<fs::path> seen;
  std::map<std::string, std::vector<size_t>> by_stem;
  for (const fs::path& input : inputs) {
    full.push_back(fs::absolute(input).lexically_normal());
    if (seen.insert(full.back()).second)
      by_stem[lower_case(input.stem().string())].push_back(full.size() - 1);
  }
  std::vector<fs::path> names(inputs.size());
  for (const auto& [stem, rivals] : by_stem) {
    fs::path common = full[rivals.front()].parent_path();
    std::map<fs::path, int> in_folder;
    for (const size_t i : rivals) {
      ++in_folder[full[i].parent_path()];
      while (*full[i].lexically_relative(common).begin() == "..") common = common.parent_path();
    }
    for (const size_t i : rivals) {
      names[i] = full[i].lexically_relative(common);
      if (in_folder[full[i].parent_path()] == 1) names[i].replace_extension();
    }
  }
  return names;
}

}  // namespace

Output Output::at(const fs::path& path, bool expected) {
  if (path == "-") return {path, Kind::kPrinted};
  if (const auto video = video_format_for(path)) return {.path = path, .kind = Kind::kVideo, .video = *video};
  const bool numbered = number_field(path.filename().string()).second >= (expected ? 1 : 2);
  try {
    return {path, numbered ? Kind::kFrames : Kind::kPicture, image_format_for(path)};
  } catch (const Error& error) {
    throw Error(std::string(error.what()) + "; or, for a video, .mp4, .webm or .gif");
  }
}

fs::path Output::frame(int number) const {
  std::string name = path.filename().string();
  const auto [start, digits] = number_field(name);
  return path.parent_path() / name.replace(start, digits, fmt::format("{:0{}}", number, digits));
}

fs::path Output::beside(std::string_view suffix) const {
  return fs::path(path).replace_extension().concat(suffix).concat(path.extension().string());
}

Outputs::Outputs(const Job& job) : job_(job), names_(distinct_names(job.inputs)) {
  const fs::path output = job.output;
  std::error_code absent;
  const bool several = job.inputs.size() > 1;
  names_a_file_ = output.has_filename() && !is_directory(output, absent) &&
                  (!several || output.has_extension() || output == "-");
  if (several && (names_a_file_ || !job.patches_output.empty()))
    throw Error(job.output, "several inputs cannot go in one file; name a folder, as in -o pictures/");
  if (names_a_file_) {
    const Output named = Output::at(output, false);
    if (named.kind != Output::Kind::kPrinted) check_writable(named.path);
  } else {
    check_writable(output / ".raywright");
  }
}

std::vector<Output> Outputs::choose(size_t number, const Input& input) {
  if (input.scenes.size() > 1 && (names_a_file_ || !job_.patches_output.empty())) {
    throw Error(job_.inputs[number].string(),
                fmt::format("it renders {} pictures, which cannot go in one file; name a folder",
                            input.scenes.size()));
  }
  std::vector<Output> outputs;
  for (const Scene& scene : input.scenes) {
    // A model's own animation plays only when it is asked for.
    const bool plays = has_extension(job_.inputs[number], ".lua") || job_.request.load.animation ||
                       job_.request.motion.frames || job_.frame_range;
    const bool moves = job_.request.motion.any() || (scene.animation && plays);
    if (names_a_file_) {
      outputs.push_back(Output::at(job_.output, job_.request.motion.turns || (scene.animation && plays)));
    } else if (!scene.output.empty() && !moves && !job_.extension) {
      const fs::path path = job_.output / fs::path(scene.output);
      outputs.push_back({path, Output::Kind::kPicture, image_format_for(path)});
    } else {
      outputs.push_back(named_after(number, input, moves));
      if (input.scenes.size() > 1)
        outputs.back().path = outputs.back().beside(fmt::format("-{}", outputs.size()));
    }
  }
  return outputs;
}

Output Outputs::named_after(size_t number, const Input& input, bool moves) {
  const std::string extension = job_.extension.value_or(moves ? ".mp4" : ".png");
  const std::string ending =
      moves && !video_format_for("video" + extension) ? "_####" + extension : extension;
  // The input's own name may hold a #.
  Output output = Output::at("output" + ending, moves);
  output.path = (job_.output / names_[number]).concat(ending);
  if (job_.frame_range && output.kind == Output::Kind::kVideo)
    output.path = output.beside(fmt::format(".{}-{}", job_.frame_range->first, job_.frame_range->last));
  if (!is_source(output.path, input)) return output;
  const fs::path taken = output.path;
  output.path = output.beside(job_.inputs[number].extension().string());
  job_.request.load.warn(fmt::format("{}: a model is made from this file, so the picture goes to {}",
                                     taken.string(), output.path.string()));
  return output;
}

void Outputs::check(const fs::path& path, const Input& input) {
  if (is_source(path, input))
    throw Error(path.string(),
                "this would overwrite a file that a picture is made from; choose another name");
  if (const auto identity = identity_of(path); identity && claimed_.contains(*identity))
    throw Error(path.string(), "this would overwrite the picture of an earlier input");
}

bool Outputs::is_up_to_date(const fs::path& path, const Input& input) const {
  std::error_code absent;
  return job_.skips_existing && is_regular_file(path, absent) &&
         !input.files->any_newer_than(last_write_time(path, absent));
}

void Outputs::claim(const fs::path& path) {
  if (const auto identity = identity_of(path)) claimed_.insert(*identity);
}

std::optional<Outputs::FileIdentity> Outputs::identity_of(const fs::path& path) {
  struct stat facts {};
  if (stat(path.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) return std::nullopt;
  return FileIdentity{facts.st_dev, facts.st_ino};
}

bool Outputs::is_source(const fs::path& path, const Input& input) {
  const std::optional<FileIdentity> identity = identity_of(path);
  if (!identity) return false;
  if (job_.inputs.size() > 1 && !sources_) {
    LoadOptions quiet = job_.request.load;
    quiet.warn = [](const std::string&) {};
    quiet.print = {};
    // A script that is stuck may outlive this.
    const auto files = std::make_shared<FilesRead>();
    quiet.on_read = [files](const fs::path& read) { files->add(read); };
    for (const fs::path& other : job_.inputs) {
      files->add(other);
      try {
        if (!has_extension(other, ".stl") && !has_extension(other, ".3mf")) load_scenes(other, quiet);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is reported when its turn comes
      }
    }
    sources_.emplace();
    for (const fs::path& read : files->paths()) {
      if (const auto source = identity_of(read)) sources_->insert(*source);
    }
  }
  return input.files->holds(path) || (sources_ && sources_->contains(*identity));
}

}  // namespace raywright
