// The commands, on compressed models.
#include <gmock/gmock.h>

#include "support/program.h"
#include "support/zip.h"

namespace raywright {
namespace {

TEST(CompressedInputs, LookAsTheModelDoesAndNameTheirPicturesAfterIt) {
  const Workplace place;
  place.write("plain.obj", kWedgeObj);
  place.write("part.obj.gz", gzipped(kWedgeObj));
  place.write("kit.zip", zipped({{"in/wedge.obj", std::string(kWedgeObj)}}));
  place.write("scene.lua", "return rw.scene{ rw.model{'part.obj.gz'}, rw.model{'kit.zip'} }");
  const Outcome outcome = place.shell(
      "mkdir tmp; TMPDIR=tmp \"$RW\" render plain.obj part.obj.gz kit.zip scene.lua --size 24x16 --method "
      "raycast -o out/ && ls out tmp");
  ASSERT_EQ(outcome.out.substr(outcome.out.find("out:")),
            "out:\nkit.png\npart.png\nplain.png\nscene.png\n\ntmp:\n")
      << outcome.err;
  const auto picture = [&](const char* name) {
    return decode_image(read_file(place.path() / "out" / name), name);
  };
  EXPECT_TRUE(picture("part.png") == picture("plain.png"));
  EXPECT_TRUE(picture("kit.png") == picture("plain.png"));
}

}  // namespace
}  // namespace raywright
