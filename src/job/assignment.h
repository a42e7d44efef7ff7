// One scene's way to its output, and how other processes help with it.
#pragma once

#include "job/outputs.h"
#include "job/production.h"
#include "render/block_sampler.h"

namespace raywright {

/// What another process needs to know to make the same Production.
struct Brief {
  /// Of the job's inputs and options, as all processes must have been given the same.
  uint64_t command;
  uint32_t input, scene;
  ImageFormat format;
  bool moving;

  bool operator==(const Brief&) const = default;
};

uint64_t digest_of_command(const Job& job);
Request request_for(const Job& job, size_t input);

struct Assignment {
  /// Questions for an Assistant. The answer to the first is the one that BlockSampler gives.
  std::string ask_for_tile(int frame, std::string_view question) const;
  std::string ask_for_frame(int number) const;
  /// The frame's bytes, within the answer.
  std::string_view take_frame(std::string_view answer) const;

  const Job& job;
  Crew& crew;
  Outputs& outputs;
  const Input& input;
  Brief brief;
  Production& production;
  const Output& output;
};

/// Writes the picture, with a checkpoint along the way if it takes long.
void make_still(const Assignment& assignment, int frame);

/// Writes numbered frames or a video, with a checkpoint after each frame.
void make_reel(const Assignment& assignment, FrameRange range);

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
  std::optional<Brief> brief_;
  std::optional<Production> production_;
  std::optional<BlockSampler> sampler_;
};

}  // namespace raywright
