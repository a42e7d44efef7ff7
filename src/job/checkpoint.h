// What an unfinished render leaves on disk, so that it can go on.
// An output has a checkpoint for each render of it that was interrupted, and only that render removes it.
#pragma once

#include "job/checkpoint_format.h"
#include "job/input.h"
#include "job/job.h"
#include "job/output.h"

namespace raywright {

class Checkpoint {
 public:
  /// Looks for one that was made from these files with the job's options. Both must outlive this.
  Checkpoint(const Job& job, const Output& output, FilesRead& files);

  /// It holds the checkpoint's own file, and the frames of a video. If there is none yet, this makes it.
  const std::filesystem::path& folder();
  /// Where one of those frames lies, or one that was moved out of another render's way.
  std::filesystem::path kept_frame(int number);
  /// The output as it was named when the checkpoint was made.
  const Output& output() const { return output_; }

  /// Nothing if none was found. Then any other, be it damaged or of other inputs or options, is an error if
  /// the job was told to resume.
  std::optional<SchedulerState> load_scheduler_state(Size size);
  FrameDigests load_frames();

  /// Whole or not at all.
  void save(const SchedulerState& state);
  void save(const FrameDigests& frames);
  /// Adds one to the frames that were saved, and writes none of those again.
  void add_frame(int number, uint64_t contents);

  void remove();

 private:
  void check_match(CheckpointHeader& checkpoint);
  template <typename Read>
  auto load(const Read& read);
  void write(std::string_view bytes);

  const Job& job_;
  Output output_;
  FilesRead& files_;
  /// Empty until one is found or made.
  std::filesystem::path folder_;
  /// The files that it lists.
  FileDigests saved_files_;
  /// Until it is loaded.
  std::optional<CheckpointFile> found_;
  /// The folders of the others, and why each does not fit.
  std::vector<std::pair<std::filesystem::path, std::string>> misfits_;
};

/// Numbered frames lie outside their checkpoint, where another render with the same output would replace
/// them.
class InterruptedFrames {
 public:
  /// Those of every checkpoint of `output`, whatever its options and range.
  explicit InterruptedFrames(Output output);

  /// Whether the file of this frame is one that an interrupted render finished.
  bool lists(int frame) const { return !folders_listing(frame).empty(); }
  /// If it is, copies it into that render's checkpoint.
  void keep_safe(int frame) const;

 private:
  std::vector<std::filesystem::path> folders_listing(int frame) const;

  Output output_;
  std::map<std::filesystem::path, FrameDigests> by_folder_;
};

}  // namespace raywright
