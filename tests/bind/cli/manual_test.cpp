// The manual and the examples work as they are written.
#include <gmock/gmock.h>

#include <map>

#include "support/program.h"

namespace raywright {
namespace {

const std::filesystem::path kCheckout = RAYWRIGHT_SOURCE_DIR;

/// The text of each, by its path.
std::map<std::filesystem::path, std::string> files_in(std::initializer_list<const char*> folders,
                                                      std::string_view extension) {
  std::map<std::filesystem::path, std::string> files;
  for (const char* folder : folders) {
    for (const std::filesystem::path& path : std::filesystem::directory_iterator(kCheckout / folder))
      if (path.extension() == extension) files[path] = read_file(path);
  }
  return files;
}

std::vector<std::string> all_between(const std::string& text, std::string_view open, std::string_view close) {
  std::vector<std::string> found;
  for (size_t at = 0; (at = text.find(open, at)) != std::string::npos;) {
    at += open.size();
    found.push_back(text.substr(at, text.find(close, at) - at));
  }
  return found;
}

/// As GitHub makes them.
std::vector<std::string> anchors_of(const std::string& page) {
  std::vector<std::string> anchors = all_between(page, "## ", "\n");
  for (std::string& anchor : anchors) {
    std::erase_if(anchor, [](unsigned char c) { return std::ispunct(c) != 0 && c != '-' && c != '_'; });
    for (char& c : anchor) c = c == ' ' ? '-' : static_cast<char>(std::tolower(c));
  }
  return anchors;
}

/// A tiny picture must have more than one colour, and so must three frames of an animation, which must move.
void expect_to_show(const std::filesystem::path& scene) {
  const bool moves = read_file(scene).find("rw.animation") != std::string::npos;
  const Workplace place;
  const Outcome outcome = place.run("render '" + scene.string() + "' --size 16x12 --spp 1 --raw -o " +
                                    (moves ? "'#.png' --frames 3" : "0.png"));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::Not(testing::HasSubstr("warning:")));
  std::vector<Rgba8> before;
  for (int frame = 0; frame < (moves ? 3 : 1); ++frame) {
    const auto pixels = decode_image(read_file(place.path() / (std::to_string(frame) + ".png")), "").pixels;
    EXPECT_LT(std::ranges::count(pixels, pixels[0]), std::ssize(pixels)) << frame;
    EXPECT_FALSE(std::ranges::equal(pixels, before)) << frame;
    before.assign(pixels.begin(), pixels.end());
  }
}

TEST(Manual, EveryExampleRenders) {
  const auto examples = files_in({"examples"}, ".lua");
  EXPECT_GT(examples.size(), 10);
  for (const auto& [path, text] : examples) {
    SCOPED_TRACE(path);
    expect_to_show(path);
  }
}

TEST(Manual, EveryLuaBlockRenders) {
  const TempFolder folder;
  int blocks = 0;
  for (const auto& [path, page] : files_in({".", "docs"}, ".md")) {
    for (const std::string& block : all_between(page, "```lua\n", "```")) {
      SCOPED_TRACE(block);
      expect_to_show(folder.write("block.lua", block));
      ++blocks;
    }
  }
  EXPECT_GT(blocks, 10);
}

TEST(Manual, EveryRelativeLinkLeadsSomewhere) {
  int links = 0;
  for (const auto& [path, page] : files_in({".", "docs"}, ".md")) {
    for (const std::string& link : all_between(page, "](", ")")) {
      if (link.starts_with("https://")) continue;
      SCOPED_TRACE(path.string() + ": " + link);
      const size_t hash = link.find('#');
      const std::filesystem::path target = hash == 0 ? path : path.parent_path() / link.substr(0, hash);
      EXPECT_TRUE(exists(target));
      if (hash != std::string::npos) {
        EXPECT_THAT(anchors_of(read_file(target)), testing::Contains(link.substr(hash + 1)));
      }
      ++links;
    }
  }
  EXPECT_GT(links, 100);
}

}  // namespace
}  // namespace raywright
