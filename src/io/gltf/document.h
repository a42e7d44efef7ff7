// A glTF or GLB file, opened: its JSON, and the bytes that this refers to. Errors of all but the constructor
// give the cause alone.
#pragma once

#include <map>
#include <set>

#include "io/file_access.h"
#include "io/gltf/json.h"
#include "io/readers.h"

namespace raywright::gltf {

class Document {
 public:
  /// `file` must outlive it.
  explicit Document(ModelFile& file);

  Json root() const { return Json(tree_); }
  /// See Json::write.
  bool write(std::span<const std::string> steps, std::span<const double> numbers) {
    return Json::write(tree_, steps, numbers);
  }
  const ModelFile& file() const { return file_; }

  /// The bytes of the buffer view that `index` refers to, unpacked. These views last as long as the document.
  std::string_view view(const Json& index);
  /// The bytes that a `data:` URI holds, or of the file that another names.
  std::string_view resource(const Json& uri);

  /// Notes something that the picture will lack, for the one warning that lists them all.
  void leave_out(std::string what) { left_out_.insert(std::move(what)); }
  const std::set<std::string>& left_out() const { return left_out_; }

 private:
  std::string_view buffer(const Json& index);
  std::string_view range_of_buffer(const Json& range);

  const ModelFile& file_;
  FileAccess access_;
  Json::Tree tree_;
  std::optional<std::string_view> binary_chunk_;
  std::map<size_t, std::string_view> buffers_;
  std::map<size_t, std::string> unpacked_views_;
  std::map<std::string_view, std::string> embedded_;
  std::map<std::filesystem::path, std::string> files_;
  std::set<std::string> left_out_;
};

/// Counts things against one of the limits.
class LimitCounter {
 public:
  LimitCounter(size_t limit, std::string_view things) : limit_(limit), things_(things) {}

  void spend(size_t count);

 private:
  size_t limit_, spent_ = 0;
  std::string_view things_;
};

}  // namespace raywright::gltf
