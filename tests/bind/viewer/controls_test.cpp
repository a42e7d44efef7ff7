#include "bind/viewer/controls.h"

#include <gmock/gmock.h>

#include "job/request.h"
#include "support/program.h"

namespace raywright {
namespace {

using testing::HasSubstr;

TEST(ShellWord, ComesThroughAShellAsItWas) {
  std::string every_byte;
  for (int byte = 1; byte < 256; ++byte) every_byte += static_cast<char>(byte);
  const Workplace place;
  for (const std::string& text :
       std::vector<std::string>{"", "a b", "it's", "$(x) `y` \\ \"z\" *?[a] ~ #!{a,b};&|<>", "~", "größe",
                                "caf\xe9 1", "two\nlines'1", every_byte}) {
    const std::string word = shell_word(text);
    place.write("say", "printf '[%s]' " + word);
    EXPECT_EQ(place.shell("bash say").out, "[" + text + "]");
    EXPECT_EQ(word.find_first_of("\n\t\x1b\xe9"), std::string::npos);
  }
  EXPECT_EQ(shell_word("parts/a-1.stl"), "parts/a-1.stl");
  EXPECT_EQ(shell_word("größe"), "'größe'");
}

TEST(RenderCommand, HoldsInAnyFolder) {
  const std::string here = std::filesystem::current_path().string();
  EXPECT_EQ(render_command("./-a.stl", {{"--raw", {}}, {"--orbit", "-1,2"}, {"--environment", "sky.hdr"}}),
            "raywright render " + shell_word(here + "/-a.stl") + " --raw --orbit=-1,2 --environment " +
                shell_word(here + "/sky.hdr"));
}

class PageControls : public testing::Test {
 protected:
  Choices after(const std::multimap<std::string, std::string>& changes) {
    controls_.apply(changes, state_.order);
    return state_.order.choices;
  }

  Choices given_{{"--environment", "/a.hdr"}, {"--zoom", "2"}, {"--environment", "/b.hdr"}};
  Controls controls_{"/part #1.stl", given_, {}, [](const Choices&) { return Request{}; }};
  ViewState state_{.order = {.choices = given_}};
};

TEST_F(PageControls, ChooseAnEnvironmentAmongThoseOnOffer) {
  EXPECT_EQ(after({{"environment", "0"}}), (Choices{{"--environment", "/a.hdr"}, {"--zoom", "2"}}));
  EXPECT_EQ(after({{"environment", "sunset"}, {"zoom", ""}}), (Choices{{"--lighting", "sunset"}}));
  EXPECT_EQ(after({{"environment", ""}}), Choices{});
  for (const char* value : {"2", "-1", "/a.hdr", "0/../c.hdr"})
    EXPECT_THROW(after({{"environment", value}}), Error);
}

TEST_F(PageControls, ReachNoOtherOption) {
  for (const char* name : {"allow-read", "output", "export-patches", "script-seconds", "--zoom", ""})
    EXPECT_THROW(after({{name, "1"}}), Error) << name;
}

TEST_F(PageControls, GiveTheCommandAFrameThatExistsAndAPlainOutput) {
  after({{"frame", "50"}});
  EXPECT_THAT(controls_.describe(state_),
              HasSubstr("'/part #1.stl' --environment /b.hdr --zoom 2 -o 'part _1-view.png'"));
  state_.view_picture = std::make_shared<ViewPicture>(ViewPicture{.facts = {.frames = 20}});
  EXPECT_THAT(controls_.describe(state_), HasSubstr("--zoom 2 --frame-range 19 -o"));
  state_.view_picture = std::make_shared<ViewPicture>(ViewPicture{.facts = {.pictures = 2}});
  EXPECT_THAT(controls_.describe(state_), HasSubstr("-o 'part _1-view/'"));
}

}  // namespace
}  // namespace raywright
