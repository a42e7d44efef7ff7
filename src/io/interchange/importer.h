// What the readers of pbrt's and Mitsuba's scenes share: the files that a scene names, and what is said of
// it.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "base/parallel.h"
#include "io/file_access.h"
#include "io/interchange/parameters.h"
#include "io/readers.h"

namespace raywright::interchange {

inline constexpr size_t kMaxIncludeDepth = 64;
/// Of brackets, elements, and things that name one another.
inline constexpr size_t kMaxNesting = 256;

class Importer {
 public:
  /// The place is that of the text's first line. The text lasts for the call.
  using TextReader = std::function<void(std::string_view text, Place place)>;
  /// It may run on any thread.
  using MeshJob = std::function<Mesh(const WarningSink& warn)>;

  explicit Importer(const ModelFile& file);

  /// Of the scene's own file.
  void read_first(std::string bytes, const TextReader& read);
  void include(std::string_view name, const TextReader& read);

  /// Names are looked for there first.
  void add_search_folder(const std::filesystem::path& folder) { folders_.push_front(folder); }
  std::filesystem::path find(std::string_view name) const;
  /// Unpacked, if gzip has compressed it.
  ModelFile open(const std::filesystem::path& path) const;
  std::string read_text(std::string_view name) const;

  /// Each file is decoded once, meanwhile. `is_srgb` is for one of 16 bits, which becomes linear floats.
  MipMapPtr image(const Parameter& name, bool is_srgb);
  Shared<Image<Color>> radiance_image(std::string_view name) const;

  /// The job runs meanwhile, so the mesh must not be looked at until `finish_files`. Those with one key are
  /// one mesh, and `prepare` is called for the first alone.
  MeshPtr mesh(const Place& place, const std::string& key, const std::function<MeshJob()>& prepare);
  /// Of a file that `read` can read, once `finish` has changed it. `variant` tells such changes apart.
  MeshPtr mesh_in(const Parameter& name, Mesh (*read)(ModelFile), const std::string& variant,
                  const std::function<void(Mesh&)>& finish);
  /// Waits for all meshes and images, and tells what was wrong with them.
  void finish_files();

  /// Each cause is told once, at its first place.
  void warn(const Place& place, const std::string& cause);
  void approximate(const Place& place, const std::string& what, std::string_view how);
  /// Of the whole thing, whose other parameters then go unread.
  void approximate(const Parameters& thing, std::string_view how);
  void leave_out(const Parameters& thing);
  void report_unread(const Parameters& thing);

 private:
  struct Included {
    const std::string* name;
    std::filesystem::path real_path;
    /// Only a small file's is kept.
    Shared<std::string> text{};
  };
  struct Pending {
    Place place;
    std::vector<std::string> warnings{};
    std::optional<std::string> error{};
  };

  /// `bytes` is about how much it has to read, once that is unpacked.
  void start(const Place& place, size_t bytes, std::function<void(const WarningSink&)> job);
  /// For a caller that reads the file itself.
  std::filesystem::path find_to_read(std::string_view name) const;

  std::filesystem::path path_;
  LoadOptions options_;
  FileAccess access_;
  std::deque<std::filesystem::path> folders_;
  std::deque<std::string> names_;
  /// By the name that was given.
  std::map<std::string, Included, std::less<>> included_;
  std::vector<std::filesystem::path> open_files_;
  std::set<std::filesystem::path> files_seen_;
  /// Of the scene's texts, and of all that it has included more than once.
  size_t distinct_bytes_ = 0, repeated_bytes_ = 0;
  std::map<std::filesystem::path, std::array<MipMapPtr, 2>> images_;
  std::map<std::string, MeshPtr> meshes_;
  std::deque<Pending> pending_;
  std::set<std::string> told_;
  /// Last, as its tasks use the others.
  TaskGroup tasks_;
};

}  // namespace raywright::interchange
