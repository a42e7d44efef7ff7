// The bytes of a checkpoint's file. docs/animation.md describes them.
#pragma once

#include "base/file_digests.h"
#include "render/scheduler.h"

namespace raywright {

/// Of each finished frame's file, by its number.
using FrameDigests = std::map<int32_t, uint64_t>;

/// What the render was of.
struct CheckpointHeader {
  std::string options;
  FileDigests files;
};

std::string pack_checkpoint(const CheckpointHeader& header, const SchedulerState& state);
std::string pack_checkpoint(const CheckpointHeader& header, const FrameDigests& frames);
/// A record for the journal: one more finished frame, and the files that were first read since the last.
std::string pack_journal_record(int32_t frame, uint64_t contents, const FileDigests& new_files);

/// Each of its functions throws if what it reads is damaged.
class CheckpointFile {
 public:
  /// The journal counts as far as its records are whole.
  explicit CheckpointFile(std::string bytes, std::string_view journal = {});

  /// A file holds one of these two. `size` is that of the picture which is wanted.
  SchedulerState scheduler_state(Size size) const;
  FrameDigests frames() const;

  CheckpointHeader header;

 private:
  Unpacker body(uint32_t kind) const;
  void read_journal(std::string_view journal);

  uint32_t kind_ = 0;
  std::string body_;
  FrameDigests later_frames_;
};

}  // namespace raywright
