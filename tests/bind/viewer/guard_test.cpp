#include "bind/viewer/guard.h"

#include <gtest/gtest.h>

namespace raywright {
namespace {

TEST(Guard, TokensAreLongAndNeverTheSame) {
  EXPECT_EQ(make_token().size(), 32U);
  EXPECT_NE(make_token(), make_token());
}

TEST(Guard, WantsTheWholeToken) {
  const auto asked = [](const std::string& path) { return admit({"GET", "127.0.0.1:80", path}, "secret"); };
  EXPECT_EQ(asked("/secret/"), "");
  EXPECT_EQ(asked("/secret/state"), "state");
  for (const char* path :
       {"", "/", "//", "/state", "/secre/", "/secret", "/secrets/", "/Secret/", "/x/secret/"})
    EXPECT_EQ(asked(path), std::nullopt) << path;
}

TEST(Guard, WantsThisMachineForTheHost) {
  for (const char* host : {"127.0.0.1:8080", "127.0.0.1", "LocalHost:1", "[::1]:99", "[::1]"})
    EXPECT_TRUE(admit({"GET", host, "/t/"}, "t")) << host;
  for (const char* host : {"", "80", "a.test:80", "localhost.a.test", "127.0.0.1.a.test:80",
                           "localhost:80@a.test", "127.0.0.10", "notlocalhost"})
    EXPECT_FALSE(admit({"GET", host, "/t/"}, "t")) << host;
}

}  // namespace
}  // namespace raywright
