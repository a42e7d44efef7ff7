// TIFF. A library reads its directory and unpacks its strips and tiles, and we lay out their samples.
#include "harness.h"
#include "image/codecs.h"

void raywright::fuzz(std::string_view input) {
  DecodedImage image;
  raywright_decode_tiff(input, image);
}
