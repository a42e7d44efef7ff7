// One scene's way to its output, and how other processes help with it.
#pragma once

#include "image/stamp.h"
#include "job/checkpoint.h"
#include "job/outputs.h"
#include "job/session.h"
#include "render/block_sampler.h"

namespace raywright {

/// What another process needs to know to make the same Session.
struct SessionKey {
  /// Of the files that the input is made from, as all processes must have read the same.
  uint64_t files;
  uint32_t input, scene;
  ImageFormat format;
  bool moving;

  Session::Kind kind() const { return moving ? Session::Kind::kFrames : Session::Kind::kStill; }
  bool operator==(const SessionKey&) const = default;
};

Request request_for(const Job& job, size_t input);

/// Of the options and the files that have been read so far. A frame's is the same in any range.
uint64_t recipe_of(const Job& job, const InputFile& input, uint32_t scene, const Output& output);
/// For the output's file; or if it is a pattern, for that of `frame`.
Stamp stamp_for(const Job& job, const InputFile& input, const SessionKey& key, const Output& output,
                int frame);
/// Whether the file is just what would be written with this stamp.
bool is_current(const std::filesystem::path& path, const Stamp& stamp);

struct OutputTask {
  /// Questions for a RankWorker. The answer to the first is the one that BlockSampler gives.
  std::string ask_for_tile(int frame, std::string_view question) const;
  std::string ask_for_frame(int number) const;
  /// The frame's bytes, within the answer.
  std::string_view take_frame(std::string_view answer) const;

  std::string encode(std::span<const Picture> layers) const {
    return session.encoder().encode(layers, output.format);
  }
  Stamp stamp(int frame) const { return stamp_for(job, input, key, output, frame); }
  /// Writes a picture or a video, and returns where.
  std::filesystem::path write(const Output& place, std::string_view bytes) const;

  const Job& job;
  ProcessGroup& processes;
  Outputs& outputs;
  const InputFile& input;
  SessionKey key;
  Session& session;
  const Output& output;
  Checkpoint& checkpoint;
};

/// Writes the picture, with a checkpoint along the way if it takes long, and returns where. The
/// outputs are for its passes, and the first is the task's.
std::vector<std::filesystem::path> write_still(const OutputTask& task, std::span<const Output> outputs,
                                               int frame);

/// Writes numbered frames or a video, with a checkpoint after each frame. Returns where.
std::filesystem::path write_frames(const OutputTask& task, FrameRange range);

/// What every process but the first does. It reads the inputs itself, and writes nothing.
class RankWorker {
 public:
  /// The job must outlive this.
  explicit RankWorker(const Job& job);

  std::string answer(std::string_view question);

 private:
  void read(uint32_t input);

  const Job& job_;
  std::optional<std::pair<uint32_t, InputFile>> input_;
  uint64_t files_ = 0;
  std::optional<SessionKey> key_;
  std::optional<Session> session_;
  std::optional<BlockSampler> sampler_;
};

}  // namespace raywright
