// One command's work: from its inputs to files on disk.
#pragma once

#include "base/process_group.h"
#include "job/camera_matrices.h"
#include "job/request.h"
#include "render/integrator.h"

namespace raywright {

/// Both ends count, from 0.
struct FrameRange {
  int first, last;
};

/// What came of one input.
struct InputReport {
  std::filesystem::path input;
  std::vector<std::filesystem::path> outputs{};
  double seconds = 0;
  /// Their ids count from 1.
  std::vector<std::string> parts{};
  /// For each frame in turn, one for each view.
  std::vector<CameraMatrices> cameras{};
  /// Empty unless it failed.
  std::string error{};
};

/// How a job deals with whoever started it.
struct JobHooks {
  using Text = std::function<void(std::string_view)>;

  /// Each picture or video in turn begins, makes progress, and is finished.
  std::function<void()> begin = [] {};
  ProgressSink progress = [](double) {};
  Text finished = [](std::string_view /*output*/) {};
  /// What is neither a warning nor an error.
  Text note = [](std::string_view) {};
  /// One of several inputs has failed, and the rest will go on.
  Text failed = [](std::string_view /*message*/) {};
  /// If set, hears of each input once it is done or has failed.
  std::function<void(const InputReport&)> report{};
  /// Takes the picture if the output is "-".
  Text print = [](std::string_view /*bytes*/) {};

  /// Runs work that an interruption must wait for, and does not return if there was one. Long work asks
  /// `interrupted`.
  std::function<void(const std::function<void()>&)> uninterrupted = [](const auto& work) { work(); };
  std::function<bool()> interrupted = [] { return false; };
};

struct Job {
  std::vector<std::filesystem::path> inputs{};
  /// Whether they came from a folder, which might as well have held several.
  bool has_folder = false;
  /// For each of them.
  Request request{};
  /// A file, a pattern of frames, a folder, or "-".
  std::string output{};
  /// With its dot, for the files that are named after their inputs.
  std::optional<std::string> extension{};
  /// Where to write a radiosity solution, if anywhere.
  std::filesystem::path patches_output{};
  std::optional<FrameRange> frame_range{};
  bool skips_existing = false;
  /// Whether it is an error if there are checkpoints and none can be used.
  bool resumes = false;
  /// The subcommand, and then each option that bears on the pictures, with its value, in a fixed order.
  std::vector<std::string> options{};
  JobHooks hooks{};

  bool is_batch() const { return inputs.size() > 1 || (has_folder && !request.gathering); }
  /// Whether the output is one file or pattern, or "-", and not a folder.
  bool names_a_file() const;
  /// Whether outputs that were made from the same inputs with the same options are left as they are.
  bool keeps_current() const { return skips_existing || resumes; }
  /// The options, in one line.
  std::string command() const;
};

/// Carries on past an input that fails, if there are several, and throws at the end.
void run_job(const Job& job, ProcessGroup& processes);

}  // namespace raywright
