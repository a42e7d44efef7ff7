// What the fuzz targets share. An Error is a fair answer to any input; every other exception is a finding.
#pragma once

#include <string>
#include <string_view>

namespace raywright {

struct ModelFile;
struct Scene;

/// Each target defines this.
void fuzz(std::string_view input);

/// Reads the bytes as a model, then checks each mesh's promises and prepares it for shading.
void try_model(Scene (*read)(ModelFile), std::string bytes);

/// Puts a file where the model can name it.
void write_beside_model(const std::string& name, std::string_view bytes);

}  // namespace raywright
