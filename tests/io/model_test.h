// What the readers' tests share: loading bytes as a file, and seeing what came of them.
#pragma once

#include <gmock/gmock.h>

#include <fstream>
#include <string>
#include <vector>

#include "base/temp_folder.h"
#include "image/image_file.h"
#include "io/load.h"
#include "support/bytes.h"

namespace raywright {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Polygon = std::vector<Vec3d>;
using Polygons = std::vector<Polygon>;

inline constexpr Color kRed{1, 0, 0}, kGreen{0, 1, 0}, kBlue{0, 0, 1};

class ModelTest : public testing::Test {
 protected:
  ModelTest() {
    create_directory(home_);
    options_.warn = [this](const std::string& message) { warnings_.push_back(message); };
  }

  /// Saves the file in the folder "model", beside which a test may put others.
  Scene load(const std::string& name, std::string_view bytes) {
    warnings_.clear();
    // Not write_file, whose wait for the disk would add seconds over these many files.
    std::ofstream(home_ / name, std::ios::binary) << bytes;
    return load_model(home_ / name, options_);
  }

  Mesh load_mesh(const std::string& name, std::string_view bytes) {
    return *std::get<MeshPtr>(load(name, bytes).root->shape);
  }

  std::string refusal(const std::string& name, std::string_view bytes) {
    try {
      load(name, bytes);
    } catch (const Error& error) {
      return error.what();
    }
    return "no error";
  }

  void write_texture(const std::string& name, Rgba8 pixel) const {
    folder_.write(name, encode_image(Image<Rgba8>({1, 1}, pixel), ImageFormat::kPng));
  }

  TempFolder folder_;
  std::filesystem::path home_ = folder_.path() / "model";
  LoadOptions options_;
  std::vector<std::string> warnings_;
};

inline Polygons polygons_of(const Mesh& mesh) {
  Polygons polygons(mesh.face_count());
  for (size_t face = 0; face < polygons.size(); ++face) {
    for (size_t i = 0; i < mesh.face_size(face); ++i) {
      polygons[face].push_back(mesh.positions.at(mesh.corners.at(mesh.face_start(face) + i)));
    }
  }
  return polygons;
}

inline MaterialPtr material_of(const Mesh& mesh, size_t face) {
  if (mesh.materials.empty()) return nullptr;
  return mesh.materials.at(mesh.face_materials.empty() ? 0 : mesh.face_materials.at(face));
}

template <typename Value>
Value value_at(const Mesh& mesh, const CornerAttribute<Value>& attribute, size_t corner) {
  return attribute.values.at(attribute.indices.empty() ? mesh.corners.at(corner)
                                                       : attribute.indices.at(corner));
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace raywright
