// One scene's way to its output, and how other processes help with it.
#pragma once

#include "image/stamp.h"
#include "job/checkpoint.h"
#include "job/outputs.h"
#include "job/production.h"
#include "render/block_sampler.h"

namespace raywright {

/// What another process needs to know to make the same Production.
struct Brief {
  /// Of the files that the input is made from, as all processes must have read the same.
  uint64_t files;
  uint32_t input, scene;
  ImageFormat format;
  bool moving;

  bool operator==(const Brief&) const = default;
};

Request request_for(const Job& job, size_t input);

/// Of the options and the files that have been read so far. A frame's is the same in any range.
uint64_t recipe_of(const Job& job, const Input& input, uint32_t scene, const Output& output);
/// For the output's file; or if it is a pattern, for that of `frame`.
Stamp stamp_for(const Job& job, const Input& input, const Brief& brief, const Output& output, int frame);
/// Whether the file is just what would be written with this stamp.
bool is_current(const std::filesystem::path& path, const Stamp& stamp);

struct Assignment {
  /// Questions for an Assistant. The answer to the first is the one that BlockSampler gives.
  std::string ask_for_tile(int frame, std::string_view question) const;
  std::string ask_for_frame(int number) const;
  /// The frame's bytes, within the answer.
  std::string_view take_frame(std::string_view answer) const;

  Stamp stamp(int frame) const { return stamp_for(job, input, brief, output, frame); }
  /// Writes a picture or a video, and returns where.
  std::filesystem::path write(const Output& place, std::string_view bytes) const;

  const Job& job;
  Crew& crew;
  Outputs& outputs;
  const Input& input;
  Brief brief;
  Production& production;
  const Output& output;
  Checkpoint& checkpoint;
};

/// Writes the picture, with a checkpoint along the way if it takes long. Returns where.
std::filesystem::path make_still(const Assignment& assignment, int frame);

/// Writes numbered frames or a video, with a checkpoint after each frame. Returns where.
std::filesystem::path make_reel(const Assignment& assignment, FrameRange range);

/// What every process but the first does. It reads the inputs itself, and writes nothing.
class Assistant {
 public:
  /// The job must outlive this.
  explicit Assistant(const Job& job);

  std::string answer(std::string_view question);

 private:
  void read(uint32_t input);

  const Job& job_;
  std::optional<std::pair<uint32_t, Input>> input_;
  uint64_t files_ = 0;
  std::optional<Brief> brief_;
  std::optional<Production> production_;
  std::optional<BlockSampler> sampler_;
};

}  // namespace raywright
