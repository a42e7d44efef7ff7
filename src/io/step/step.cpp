// STEP (ISO 10303): a file, and the others that its assembly is in.
#include <fmt/format.h>

#include <map>

#include "io/file_access.h"
#include "io/gzip.h"
#include "io/readers.h"
#include "io/step/assembly.h"
#include "scene/builder/object.h"
#include "scene/contents.h"
#include "scene/inventory.h"

namespace raywright {
namespace step {
namespace {

class FileReader {
 public:
  explicit FileReader(const ModelFile& top) : options_(top.options), access_(top.path, top.options) {}

  NodePtr read(ModelFile file) {
    constexpr size_t kMostLevels = 32;
    std::error_code absent;
    const auto [entry, is_new] = known_.try_emplace(weakly_canonical(file.path, absent));
    if (!is_new && !entry->second) throw Error(file.name(), "this assembly contains itself");
    if (!is_new) return *entry->second;
    if (++levels_ > kMostLevels)
      throw Error(file.name(), "files are nested more deeply than the limit of 32");
    // Only one that another names can still be packed.
    if (file.bytes.starts_with(kGzipSignature))
      file.bytes = unpack_gzip(file.bytes, file.unpacking_limit(), file.name());
    const ExchangeFile exchange(std::move(file.bytes), file.name());
    const auto other = [&](const std::string& name, const Entity& product) {
      return read_other(name, product, file.path.parent_path());
    };
    entry->second = read_assembly(exchange, other, options_.warn, faults_);
    --levels_;
    return *entry->second;
  }

  void warn_of_faults(const std::string& name) const {
    constexpr size_t kMostNamed = 10;
    for (size_t i = 0; i < std::min(faults_.size(), kMostNamed); ++i) options_.warn(faults_[i]);
    if (faults_.size() > kMostNamed)
      options_.warn(fmt::format("{}: {} more faces are left out", name, faults_.size() - kMostNamed));
  }

 private:
  NodePtr read_other(const std::string& name, const Entity& product, const std::filesystem::path& folder) {
    ModelFile file{{}, "", options_};
    try {
      file.path = access_.find(name, folder);
      std::error_code absent;
      if (!known_.contains(weakly_canonical(file.path, absent))) file.bytes = access_.read(file.path);
    } catch (const Error& error) {
      options_.warn(product.describe(std::string("this part is left out: ") + error.what()));
      return nullptr;
    }
    return read(std::move(file));
  }

  const LoadOptions options_;
  FileAccess access_;
  /// Nothing while a file is being read.
  std::map<std::filesystem::path, std::optional<NodePtr>> known_;
  size_t levels_ = 0;
  std::vector<std::string> faults_;
};

}  // namespace
}  // namespace step

Scene read_step(ModelFile file) {
  const std::string name = file.name();
  step::FileReader reader(file);
  Scene scene{.root = reader.read(std::move(file)),
              .up = Axis::kZ,
              .contents = std::make_shared<Contents>(Contents{.unit = "mm"})};
  reader.warn_of_faults(name);
  // This refuses an assembly that unfolds to too much.
  if (scene.root) naming_file(name, [&] { return UnfoldedSize::of(*scene.root); });
  if (!scene.root || triangles_in_file(scene) == 0)
    throw Error(name, "the file has no faces to draw; its curves and annotations are not shown");
  return scene;
}

}  // namespace raywright
