// raywright-bench-readers: times the STL, OBJ and PLY readers beside Assimp's and prints a Markdown table.
#include <assimp/scene.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <assimp/Importer.hpp>

#include "../race.h"
#include "base/parallel.h"
#include "base/temp_folder.h"
#include "io/load.h"
#include "sample_files.h"

namespace raywright::bench {
namespace {

void expect_all(size_t triangles, const SampleFile& file, std::string_view reader) {
  if (triangles != file.triangles)
    throw Error(file.path.string(),
                fmt::format("{} read {} of {} triangles", reader, triangles, file.triangles));
}

double time_ours(const SampleFile& file, int threads) {
  Scene scene;
  double seconds = 0;
  with_threads(threads, [&] { seconds = seconds_of([&] { scene = load_model(file.path); }); });
  expect_all(std::get<MeshPtr>(scene.root->shape)->triangle_count(), file, "Raywright");
  return seconds;
}

/// With no post-processing, so it welds nothing.
double time_assimp(const SampleFile& file) {
  Assimp::Importer importer;
  const aiScene* scene = nullptr;
  const double seconds = seconds_of([&] { scene = importer.ReadFile(file.path.string(), 0); });
  expect_all(scene != nullptr && scene->HasMeshes() ? scene->mMeshes[0]->mNumFaces : 0, file, "Assimp");
  return seconds;
}

void race_readers(size_t triangles, int runs) {
  const TempFolder folder;
  fmt::print(
      "| Form | MB | Assimp, s | Raywright, s | Ratio | On one thread, s | Ratio |\n"
      "|---|--:|--:|--:|--:|--:|--:|\n");
  for (const SampleFile& file : write_sample_files(triangles, folder.path())) {
    const std::vector<double> best =
        best_times({[&] { return time_assimp(file); }, [&] { return time_ours(file, 0); },
                    [&] { return time_ours(file, 1); }},
                   runs);
    fmt::print("| {} | {} | {:.3f} | {:.3f} | {:.1f} | {:.3f} | {:.1f} |\n", file.form,
               file_size(file.path) / 1'000'000, best[0], best[1], best[0] / best[1], best[2],
               best[0] / best[2]);
  }
}

int run(int argc, char** argv) {
  size_t triangles = 1'000'000;
  int runs = 5;
  std::string folder;
  CLI::App app("Times the readers beside Assimp's raw import, on generated files.");
  app.add_option("--triangles", triangles, "In each file")
      ->check(CLI::Range(100, 200'000'000))
      ->capture_default_str();
  app.add_option("--runs", runs, "Runs to take the best of")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--save", folder, "Only write the files, to this folder")->check(CLI::ExistingDirectory);
  CLI11_PARSE(app, argc, argv);
  if (folder.empty()) {
    race_readers(triangles, runs);
  } else {
    write_sample_files(triangles, folder);
  }
  return 0;
}

}  // namespace
}  // namespace raywright::bench

int main(int argc, char** argv) {
  return raywright::bench::exit_status([&] { return raywright::bench::run(argc, argv); });
}
