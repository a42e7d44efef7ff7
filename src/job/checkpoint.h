// What an unfinished render leaves on disk, so that it can go on. docs/animation.md describes the format.
#pragma once

#include "base/packing.h"
#include "job/input.h"
#include "job/job.h"
#include "render/expose.h"

namespace raywright {

/// Of each finished frame's file, by its number.
using FrameDigests = std::map<int32_t, uint64_t>;

class Checkpoint {
 public:
  /// The job and the files must outlive this.
  Checkpoint(const Job& job, const std::filesystem::path& output, FilesRead& files);

  /// It holds the checkpoint's own file, and the frames of a video.
  const std::filesystem::path& folder() const { return folder_; }

  /// Nothing if there is no checkpoint. One that is damaged, or of other inputs or options, is an error if
  /// the job was told to resume, and is otherwise left to be replaced.
  std::optional<ExposureState> load_exposure(Size size);
  FrameDigests load_frames();

  /// Whole or not at all.
  void save(const ExposureState& state);
  void save(const FrameDigests& frames);

  void remove();

 private:
  enum class Kind : uint32_t { kExposure, kFrames };

  template <typename Read>
  auto load(Kind kind, const Read& read);
  void check_header(Kind kind, Unpacker& file);
  Packer header(Kind kind);
  void write(Packer& file);

  const Job& job_;
  std::filesystem::path folder_;
  FilesRead& files_;
};

}  // namespace raywright
