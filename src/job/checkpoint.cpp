#include "job/checkpoint.h"

#include <fmt/format.h>

#include <utility>

#include "base/digest.h"
#include "base/file.h"

namespace raywright {
namespace {

constexpr std::string_view kStateName = "state";
constexpr std::string_view kJournalName = "journal";
constexpr std::string_view kCheckpointEnding = ".checkpoint";

/// What the names of an output's checkpoints start with.
std::string checkpoint_stem(const std::filesystem::path& output) {
  constexpr size_t kLongestName = 200;
  const std::string name = output.filename().string();
  return name.size() > kLongestName ? fmt::format("{:016x}", digest(name)) : name;
}

/// `number` counts from 1.
std::filesystem::path checkpoint_folder(const Job& job, const std::filesystem::path& output, int number) {
  std::string name = checkpoint_stem(output);
  // Jobs that render other parts of the same frames may be running too.
  if (job.frame_range) name += fmt::format(".{}-{}", job.frame_range->first, job.frame_range->last);
  if (number > 1) name += fmt::format(".{}", number);
  return output.parent_path() / name.append(kCheckpointEnding);
}

/// A folder of that name may have come with a download, and we must not write through its links.
bool holds_only_plain_files(const std::filesystem::path& folder) {
  return !is_symlink(folder) &&
         std::ranges::all_of(names_starting_with(folder, ""), [&](const std::string& name) {
           const std::filesystem::file_status status = symlink_status(folder / name);
           return is_regular_file(status) || !exists(status);
         });
}

std::filesystem::path frame_within(const std::filesystem::path& folder, const Output& output, int number) {
  const std::filesystem::path path = folder / video_frame_name(number);
  return output.kind == Output::Kind::kVideo
             ? path
             : std::filesystem::path(path).replace_extension(output.path.extension());
}

CheckpointFile read_checkpoint(const std::filesystem::path& folder) {
  if (!holds_only_plain_files(folder)) throw Error("it is damaged: it holds a link or a folder");
  const std::filesystem::path journal = folder / kJournalName;
  return CheckpointFile(read_file(folder / kStateName), is_taken(journal) ? read_file(journal) : "");
}

}  // namespace

Checkpoint::Checkpoint(const Job& job, const Output& output, FilesRead& files)
    : job_(job), output_(output), files_(files) {
  if (output.kind == Output::Kind::kPrinted) return;
  // Finished renders leave gaps in the numbers. Listing a folder of a million pictures would be slow.
  constexpr int kLongestGap = 32;
  std::vector<std::filesystem::path> names{output.path};
  names.insert(names.end(), output.passed_over.begin(), output.passed_over.end());
  for (const std::filesystem::path& name : names) {
    for (int number = 1, last = 0; number <= last + kLongestGap; ++number) {
      const std::filesystem::path folder = checkpoint_folder(job, name, number);
      if (!is_taken(folder / kStateName)) continue;
      last = number;
      try {
        CheckpointFile stored = read_checkpoint(folder);
        check_match(stored.header);
        found_ = std::move(stored);
        folder_ = folder;
        output_.path = name;
        return;
      } catch (const Error& error) {
        misfits_.emplace_back(folder, error.what());
      }
    }
  }
}

template <typename Read>
auto Checkpoint::load(const Read& read) {
  std::optional<std::invoke_result_t<Read, const CheckpointFile&>> loaded;
  if (const std::optional<CheckpointFile> stored = std::exchange(found_, std::nullopt)) {
    try {
      loaded = read(*stored);
      job_.hooks.note("carrying on from " + folder_.string());
      return loaded;
    } catch (const Error& error) {
      misfits_.emplace(misfits_.begin(), std::exchange(folder_, {}), error.what());
    }
  }
  for (const auto& [folder, reason] : misfits_) {
    if (job_.resumes)
      throw Error(folder.string(),
                  fmt::format("cannot resume, since {}; leave out --resume to start afresh", reason));
    job_.request.load.warn(
        fmt::format("{}: starting afresh and keeping this, since {}", folder.string(), reason));
  }
  return loaded;
}

void Checkpoint::check_match(CheckpointHeader& checkpoint) {
  if (checkpoint.options != job_.command())
    throw Error(
        fmt::format("it does not match: it was made with other options, by '{}'", checkpoint.options));
  if (files_.holds_a_pipe() && !job_.resumes)
    throw Error("an input is a pipe, which cannot be compared; --resume takes it to be the same");
  const FileDigests read = files_.digests();
  FileDigests& stored = checkpoint.files;
  // Files are matched by their contents, as the whole folder may have moved.
  const auto holds = [](const FileDigests& files, uint64_t wanted) {
    return std::ranges::any_of(files, [&](const auto& entry) { return entry.second == wanted; });
  };
  const auto refuse = [](const std::string& path) {
    throw Error("it does not match: " + path + " has changed");
  };
  for (const auto& [path, contents] : read) {
    const auto same_name = stored.find(path);
    if (same_name != stored.end() ? same_name->second != contents : !holds(stored, contents)) refuse(path);
  }
  // Only later frames read the rest.
  std::erase_if(stored, [&](const auto& entry) { return holds(read, entry.second); });
  for (const auto& [path, contents] : stored) {
    if (digest_of_file(path) != contents) refuse(path);
  }
  files_.add(stored);
}

std::optional<SchedulerState> Checkpoint::load_scheduler_state(Size size) {
  return load([&](const CheckpointFile& file) { return file.scheduler_state(size); });
}

FrameDigests Checkpoint::load_frames() {
  return load([](const CheckpointFile& file) { return file.frames(); }).value_or(FrameDigests{});
}

void Checkpoint::save(const SchedulerState& state) {
  write(pack_checkpoint({job_.command(), files_.digests()}, state));
}

void Checkpoint::save(const FrameDigests& frames) {
  saved_files_ = files_.digests();
  write(pack_checkpoint({job_.command(), saved_files_}, frames));
  // Its last record may be cut short, and none could then be read after it.
  std::error_code absent;
  std::filesystem::remove(folder_ / kJournalName, absent);
}

void Checkpoint::add_frame(int number, uint64_t contents) {
  FileDigests files = files_.digests();
  std::erase_if(files, [&](const auto& entry) { return saved_files_.contains(entry.first); });
  append_to_file(folder() / kJournalName, pack_journal_record(number, contents, files));
  saved_files_.merge(files);
}

void Checkpoint::write(std::string_view bytes) {
  const bool is_new = folder_.empty();
  try {
    write_file(folder() / kStateName, bytes);
  } catch (const Error&) {
    if (is_new) remove();
    throw;
  }
}

const std::filesystem::path& Checkpoint::folder() {
  // Of several processes, only one can make a folder.
  for (int number = 1; folder_.empty(); ++number) {
    const std::filesystem::path folder = checkpoint_folder(job_, output_.path, number);
    if (make_new_folder(folder)) folder_ = folder;
  }
  return folder_;
}

std::filesystem::path Checkpoint::kept_frame(int number) {
  return frame_within(folder(), output_, number);
}

void Checkpoint::remove() {
  std::error_code absent;
  if (!folder_.empty()) remove_all(std::exchange(folder_, {}), absent);
}

InterruptedFrames::InterruptedFrames(Output output) : output_(std::move(output)) {
  const std::filesystem::path home = output_.path.parent_path();
  for (const std::string& name : names_starting_with(home, checkpoint_stem(output_.path) + ".")) {
    if (!name.ends_with(kCheckpointEnding)) continue;
    try {
      by_folder_.emplace(home / name, read_checkpoint(home / name).frames());
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a damaged one, or a still's, lists no frames
    }
  }
}

std::vector<std::filesystem::path> InterruptedFrames::folders_listing(int frame) const {
  const std::filesystem::path path = output_.frame(frame);
  std::vector<std::filesystem::path> folders;
  for (const auto& [folder, frames] : by_folder_) {
    const auto listed = frames.find(frame);
    if (listed != frames.end() && !is_symlink(path) && digest_of_file(path) == listed->second)
      folders.push_back(folder);
  }
  return folders;
}

void InterruptedFrames::keep_safe(int frame) const {
  for (const std::filesystem::path& folder : folders_listing(frame)) {
    // That render may have been running, and have finished since.
    if (is_taken(folder)) write_file(frame_within(folder, output_, frame), read_file(output_.frame(frame)));
  }
}

}  // namespace raywright
