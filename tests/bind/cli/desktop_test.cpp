// Thumbnails, the man page, and completion in real shells.
#include <gmock/gmock.h>

#include "support/program.h"

namespace raywright {
namespace {

using testing::HasSubstr;

class Thumbnail : public testing::Test, public Workplace {};

TEST_F(Thumbnail, NeitherNameNeedsAnExtension) {
  write("wedge.obj", kWedgeObj);
  write("bare", "# From a modeller\n" + std::string(kWedgeObj));
  write("out", "");
  ASSERT_EQ(run("thumbnail --size 48 bare out").err, "");
  const Image<Rgba8> image = decode_image(read_file(path() / "out"), "");
  EXPECT_TRUE(image == picture("render wedge.obj --size 48x48 --quality draft --background transparent"));
  EXPECT_EQ(image.at(0, 0).a, 0);

  write("text",
        "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 1\nendloop\nendfacet\n"
        "endsolid\n");
  write("scan.(null)",
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
  EXPECT_EQ(run("thumbnail --size 8 text out").err + run("thumbnail --size 8 scan* out").err, "");
}

TEST_F(Thumbnail, RunsNoScriptAndOverwritesNoModel) {
  write("a.lua", "print('it ran') return rw.scene{ rw.sphere{} }");
  const Outcome script = run("thumbnail a.lua out");
  EXPECT_EQ(script.status, 1);
  EXPECT_THAT(script.err, testing::Not(HasSubstr("print: ")));

  write("a.obj", kWedgeObj);
  write("b.obj", kWedgeObj);
  EXPECT_THAT(run("thumbnail *.obj").err, HasSubstr("b.obj: this would overwrite"));
  EXPECT_EQ(read_file(path() / "b.obj"), kWedgeObj);
}

TEST(ManPage, HasEachOptionOfTheHelp) {
  const Workplace place;
  const Outcome missing = place.shell(R"sh(
    "$RW" generate man | sed 's/\\f.//g; s/\\-/-/g' > page
    for command in $("$RW" --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
      grep -qx ".SS $command" page || echo "$command"
      "$RW" "$command" --help | grep -oE '^  (-.,)?--[a-z-]+' | sed 's/.*--/--/'
    done | sort -u | tee options | while read -r name; do grep -qE "^(-., )?$name( |$)" page || echo "$name"; done)sh");
  EXPECT_EQ(missing.out + missing.err, "");
  EXPECT_THAT(read_file(place.path() / "options"), HasSubstr("--material\n"));
}

class Completion : public testing::TestWithParam<std::string>, public Workplace {};

TEST_P(Completion, KnowsCommandsOptionsChoicesAndFileTypes) {
  const std::string& name = GetParam();
  if (shell("command -v script && command -v " + name).status != 0) GTEST_SKIP() << "needs " << name;
  for (const char* file :
       {"my part.STL", "my notes.txt", "sky.hdr", "sky.stl", "shelf/scene.lua", "shelf.txt"})
    write(file, "");
  // What is typed, and the arguments that it comes to.
  const std::vector<std::pair<std::string, std::string>> lines{
      {"tur\t--ax\t", "turntable|--axis"},
      {"render --method rad\t--material=cop\t", "render|--method|radiosity|--material=copper"},
      {"render --background tr\t--pieces p\t", "render|--background|transparent|--pieces|parts"},
      {"info m\t--j\t", "info|my part.STL|--json"},
      {"info my\\ \t", "info|my part.STL"},
      {"render --environment sk\t--frame-range 1:2 --raw sk\tsh\ts\t",
       "render|--environment|sky.hdr|--frame-range|1:2|--raw|sky.stl|shelf/scene.lua"},
      {"trace --allow-read s\t\b", "trace|--allow-read|shelf"},
      {"measure --meth\t", "measure|--meth"},
      {"generate z\t", "generate|zsh"}};
  std::string keys =
      name == "zsh" ? "bindkey -e; autoload -U compinit; compinit -D -u\n" : "unset HISTFILE\n";
  keys += "source <(\"$RW\" generate " + name + ")\nraywright() { local IFS='|'; echo \"$*\" >> heard; }\n";
  std::string expected;
  for (const auto& [typed, arguments] : lines) {
    keys += "raywright " + typed + "\n";
    expected += arguments + "\n";
  }
  // The shell edits lines only on a terminal, and the terminal must leave the keys alone meanwhile.
  write("keys", keys + "exit\n");
  const Outcome session = shell(
      "export RW TERM=vt100 INPUTRC=/dev/null SHELL=/bin/sh; mkfifo ready; { cat ready; cat keys; } |"
      "timeout 60 script -qec 'stty -icanon; : > ready; " +
      name + (name == "zsh" ? " -f" : " --norc") + "' /dev/null");
  EXPECT_EQ(read_file(path() / "heard"), expected) << session.out;
}

INSTANTIATE_TEST_SUITE_P(Shells, Completion, testing::Values("bash", "zsh"),
                         [](const auto& shell) { return shell.param; });

}  // namespace
}  // namespace raywright
