// Which files a job writes, and that none of them is written over something that is needed.
#pragma once

#include <set>

#include "image/image_file.h"
#include "job/input.h"
#include "job/job.h"
#include "job/video.h"

namespace raywright {

struct Output {
  enum class Kind : uint8_t { kPicture, kFrames, kVideo, kPrinted };

  /// A run of # in its name stands for a frame's number. One alone does so only if frames are `expected`.
  static Output at(const std::filesystem::path& path, bool expected);

  std::filesystem::path frame(int number) const;
  /// The same, with something before the extension.
  std::filesystem::path beside(std::string_view suffix) const;

  std::filesystem::path path;
  Kind kind = Kind::kPicture;
  /// Of the picture, or of each frame.
  ImageFormat format = ImageFormat::kPng;
  VideoFormat video = VideoFormat::kMp4;
};

class Outputs {
 public:
  /// Refuses at once what is wrong with an output that the job names. The job must outlive this.
  explicit Outputs(const Job& job);

  /// False for a file that the job has named before.
  bool is_first_mention(size_t input) const { return !names_[input].empty(); }

  /// One for each of the input's scenes.
  std::vector<Output> choose(size_t number, const Input& input);

  /// Throws if the path cannot be written, if any input is made from it, or if another's output has it.
  void check(const std::filesystem::path& path, const Input& input);
  /// Whether the job is to leave it as it is.
  bool is_up_to_date(const std::filesystem::path& path, const Input& input) const;
  /// Keeps later inputs from writing there.
  void claim(const std::filesystem::path& path);

 private:
  using FileIdentity = std::pair<uint64_t, uint64_t>;

  static std::optional<FileIdentity> identity_of(const std::filesystem::path& path);
  bool is_source(const std::filesystem::path& path, const Input& input);
  Output named_after(size_t number, const Input& input, bool moves);

  const Job& job_;
  bool names_a_file_;
  /// For each input: the name of its outputs, less the extension. No two are the same.
  std::vector<std::filesystem::path> names_;
  std::set<FileIdentity> claimed_;
  /// The inputs, and all that they name. Found only once an output turns out to exist.
  std::optional<std::set<FileIdentity>> sources_;
};

}  // namespace raywright
