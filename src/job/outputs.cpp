#include "job/outputs.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/words.h"
#include "image/stamp.h"
#include "job/checkpoint.h"
#include "job/input_names.h"
#include "job/option_values.h"

namespace raywright {
namespace {

namespace fs = std::filesystem;

bool is_free_or_own(const fs::path& path) {
  return !is_taken(path) || (!is_symlink(path) && read_stamp(path));
}

}  // namespace

Outputs::Outputs(const Job& job) : job_(job), names_(distinct_names(job.inputs)) {
  if (job.request.gathering)
    names_ = {job.request.gathering == Gathering::kCombined ? "combined" : "arranged"};
  const fs::path output = job.output;
  const bool several = job.is_batch();
  names_a_file_ = job.names_a_file();
  if (several && (names_a_file_ || !job.patches_output.empty()))
    throw Error(job.output, "several inputs cannot go in one file; name a folder, as in -o pictures/");
  if (names_a_file_) {
    const Output named = Output::at(output, false);
    if (named.kind != Output::Kind::kPrinted) check_writable(named.path);
  } else {
    check_writable(output / ".raywright");
  }
}

std::vector<Output> Outputs::for_passes(Output output) const {
  output.passes = job_.request.passes();
  if (output.passes.size() == 1 ||
      (output.kind != Output::Kind::kVideo && output.format == ImageFormat::kExr))
    return {output};
  if (output.is_stream()) throw Error("several passes go down one pipe only as an EXR; add --format exr");
  std::vector<Output> outputs;
  for (const Pass pass : output.passes) {
    Output& own = outputs.emplace_back(output);
    own.passes = {pass};
    own.is_given = false;
    own.path = output.beside("." + pass_names()[static_cast<size_t>(pass)]);
  }
  return outputs;
}

std::vector<Output> Outputs::wanted(size_t number, const InputFile& input) {
  if (input.scenes.size() > 1 && (names_a_file_ || !job_.patches_output.empty())) {
    throw Error(job_.inputs[number].string(),
                fmt::format("it renders {} pictures, which cannot go in one file; name a folder",
                            input.scenes.size()));
  }
  std::vector<Output> outputs;
  for (const Scene& scene : input.scenes) {
    // A model's own animation plays only when it is asked for.
    const bool plays = is_lua_scene(job_.inputs[number]) || job_.request.load.animation ||
                       job_.request.motion.frames || job_.frame_range;
    const bool moves = job_.request.motion.any() || (scene.animation && plays);
    if (names_a_file_) {
      Output& output = outputs.emplace_back(
          Output::at(job_.output, job_.request.motion.turns || (scene.animation && plays)));
      output.is_given = true;
      if (output.kind == Output::Kind::kPrinted && job_.extension && !video_format_for("-" + *job_.extension))
        output.format = image_format_for("-" + *job_.extension);
    } else if (!scene.output.empty() && !moves && !job_.extension) {
      const fs::path path = job_.output / named_by_scene(number, scene.output);
      outputs.push_back({path, Output::Kind::kPicture, image_format_for(path)});
    } else {
      outputs.push_back(named_after(number, moves));
      if (input.scenes.size() > 1)
        outputs.back().path = outputs.back().beside(fmt::format("-{}", outputs.size()));
    }
  }
  return outputs;
}

Output Outputs::named_after(size_t number, bool moves) const {
  const std::string extension = job_.extension.value_or(moves ? ".mp4" : ".png");
  const std::string ending =
      moves && !video_format_for("video" + extension) ? "_####" + extension : extension;
  // The input's own name may hold a #.
  Output output = Output::at("output" + ending, moves);
  output.path = (job_.output / names_[number]).concat(ending);
  if (job_.frame_range && output.kind == Output::Kind::kVideo)
    output.path = output.beside(fmt::format(".{}-{}", job_.frame_range->first, job_.frame_range->last));
  return output;
}

/// Where several inputs name one picture, as a class's scenes do, each gets a folder like its own.
fs::path Outputs::named_by_scene(size_t number, const fs::path& name) {
  const auto entry = summary().named_by.find(name);
  if (entry == summary().named_by.end() || entry->second.size() < 2 || !entry->second.contains(number))
    return name;
  std::vector<fs::path> files{job_.inputs[number]};
  for (const size_t rival : entry->second) {
    if (rival != number) files.push_back(job_.inputs[rival]);
  }
  files = from_common_folder(std::move(files));
  const bool has_own_folder = count_by_folder(files).at(files[0].parent_path()) == 1;
  return (has_own_folder ? files[0].parent_path() : files[0].replace_extension()) / name;
}

Output Outputs::reserve(Output output, const InputFile& input, uint64_t recipe) {
  if (output.kind == Output::Kind::kPrinted) return output;
  if (const std::optional<std::string> obstacle = obstacle_to(output, input, recipe)) {
    const Output first = output;
    if (output.is_given)
      throw Error(first.path.string(), *obstacle + ", so we will not overwrite it; choose another name");
    const std::string extension = input.path.extension().string();
    for (int attempt = 1; attempt == 1 || obstacle_to(output, input, recipe); ++attempt) {
      if (!reserved_.contains(full_path(output.path))) output.passed_over.push_back(output.path);
      output.path = first.beside(attempt == 1 ? extension : fmt::format("{}-{}", extension, attempt));
    }
    job_.request.load.warn(fmt::format("{}: {}, so the {} to {}", first.path.string(), *obstacle,
                                       output.kind == Output::Kind::kFrames  ? "frames go"
                                       : output.kind == Output::Kind::kVideo ? "video goes"
                                                                             : "picture goes",
                                       output.path.string()));
  }
  check_writable(output.path);
  reserved_.insert(full_path(output.path));
  return output;
}

Output Outputs::confirm(const Output& output, const InputFile& input) {
  reserved_.erase(full_path(output.path));
  return reserve(output, input);
}

void Outputs::confirm_frame(const Output& output, int frame, const InputFile& input) {
  const fs::path path = output.frame(frame);
  const bool may_replace = output.is_given || is_free_or_own(path) || InterruptedFrames(output).lists(frame);
  if (const std::optional<std::string> obstacle = obstacle_at(path, may_replace, input, 0))
    throw Error(path.string(), *obstacle + ", so we will not overwrite it; choose another name");
}

std::optional<std::string> Outputs::obstacle_to(const Output& output, const InputFile& input,
                                                uint64_t recipe) {
  if (reserved_.contains(full_path(output.path))) return "another of these pictures has this name";
  if (output.kind != Output::Kind::kFrames)
    return obstacle_at(output.path, output.is_given || is_free_or_own(output.path), input, recipe);
  // Those that the user named are checked one by one, as only some may be written.
  if (output.is_given) return std::nullopt;
  const InterruptedFrames interrupted(output);
  for (const auto& [number, path] : output.existing_frames()) {
    if (auto obstacle = obstacle_at(path, is_free_or_own(path) || interrupted.lists(number), input, recipe))
      return fmt::format("of {}, {}", path.filename().string(), *obstacle);
  }
  return std::nullopt;
}

std::optional<std::string> Outputs::obstacle_at(const fs::path& path, bool may_replace,
                                                const InputFile& input, uint64_t recipe) {
  constexpr const char* kIsSource = "a picture is made from this file";
  if (input.files->holds(path)) return kIsSource;
  // The next run would take the picture for a texture.
  if (!names_a_file_ && input.files->was_sought(path)) return "the input names a missing file of this name";
  if (!may_replace) return "this file is not one that Raywright made, or has been changed since";
  if (is_claimed(path)) return "another of these pictures has this name";
  // What is current will be left as it is, so there is no need to read all the other inputs.
  const auto is_current = [&] {
    return job_.keeps_current() && recipe != 0 && read_stamp(path).value_or(Stamp{}).recipe == recipe;
  };
  return !is_current() && is_source(path, input) ? std::optional(kIsSource) : std::nullopt;
}

bool Outputs::is_source(const fs::path& path, const InputFile& input) {
  const std::optional<FileIdentity> identity = identity_of(path);
  return identity && (input.files->holds(path) || summary().sources.contains(*identity));
}

void Outputs::claim(const fs::path& path) {
  if (const auto identity = identity_of(path)) claimed_.insert(*identity);
}

bool Outputs::is_claimed(const fs::path& path) const {
  const std::optional<FileIdentity> identity = identity_of(path);
  return identity && claimed_.contains(*identity);
}

std::optional<Outputs::FileIdentity> Outputs::identity_of(const fs::path& path) {
  struct stat facts {};
  if (stat(path.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) return std::nullopt;
  return FileIdentity{facts.st_dev, facts.st_ino};
}

const Outputs::InputSummary& Outputs::summary() {
  if (summary_) return *summary_;
  InputSummary& found = summary_.emplace();
  if (job_.inputs.size() == 1) return found;
  // A script that overruns its time may go on reading.
  const auto files = std::make_shared<FilesRead>();
  LoadOptions quiet = silenced(job_.request).load;
  quiet.on_read = [files](const fs::path& path) { files->add(path); };
  for (size_t i = 0; i < job_.inputs.size(); ++i) {
    if (!is_first_mention(i) || !may_name_files(job_.inputs[i])) continue;
    try {
      for (const Scene& scene : load_scenes(job_.inputs[i], quiet)) found.named_by[scene.output].insert(i);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it is reported when its turn comes
    }
  }
  for (const fs::path& path : files->paths()) {
    if (const auto source = identity_of(path)) found.sources.insert(*source);
  }
  return found;
}

}  // namespace raywright
