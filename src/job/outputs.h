// Which files a job writes. None of them replaces a file that is needed, or one that we did not make.
#pragma once

#include <set>

#include "job/input.h"
#include "job/job.h"
#include "job/output.h"

namespace raywright {

class Outputs {
 public:
  /// Refuses at once what is wrong with an output that the job names. The job must outlive this.
  explicit Outputs(const Job& job);

  /// False for a file that the job has named before.
  bool is_first_mention(size_t input) const { return !names_[input].empty(); }

  /// One for each of the input's scenes, whatever has those names now.
  std::vector<Output> wanted(size_t number, const InputFile& input);
  /// One for each of the job's passes, unless a single file can hold them.
  std::vector<Output> for_passes(Output output) const;

  /// The output, under a name that it may write and that no later one gets. A name that the user did not give
  /// yields to any file but our own, and a warning gives the new one. `recipe` is that of what it will hold.
  Output reserve(Output output, const InputFile& input, uint64_t recipe = 0);
  /// For the moment of writing, which may be hours later: the same, unless the name has been taken since.
  Output confirm(const Output& output, const InputFile& input);
  /// Throws if that has happened to one of the frames.
  void confirm_frame(const Output& output, int frame, const InputFile& input);

  /// Whether any of the job's inputs is made from this file.
  bool is_source(const std::filesystem::path& path, const InputFile& input);
  /// Keeps later inputs from writing there, under any of the file's names.
  void claim(const std::filesystem::path& path);

 private:
  using FileIdentity = std::pair<uint64_t, uint64_t>;

  /// What only reading every input shows.
  struct InputSummary {
    std::set<FileIdentity> sources;
    /// The inputs whose scenes name each picture.
    std::map<std::filesystem::path, std::set<size_t>> named_by;
  };

  static std::optional<FileIdentity> identity_of(const std::filesystem::path& path);
  const InputSummary& summary();
  Output named_after(size_t number, bool moves) const;
  std::filesystem::path named_by_scene(size_t number, const std::filesystem::path& name);
  bool is_claimed(const std::filesystem::path& path) const;
  /// Why the output cannot have its name, if it cannot.
  std::optional<std::string> obstacle_to(const Output& output, const InputFile& input, uint64_t recipe);
  std::optional<std::string> obstacle_at(const std::filesystem::path& path, bool may_replace,
                                         const InputFile& input, uint64_t recipe);

  const Job& job_;
  bool names_a_file_;
  /// For each input: the name of its outputs, less the extension. No two are the same.
  std::vector<std::filesystem::path> names_;
  std::set<std::filesystem::path> reserved_;
  std::set<FileIdentity> claimed_;
  /// Made only once it matters.
  std::optional<InputSummary> summary_;
};

}  // namespace raywright
