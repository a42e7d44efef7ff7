// TIFF. A library reads its directory and unpacks its strips and tiles, and we lay out their samples.
#include "harness.h"
#include "image/codecs.h"

void raywright::fuzz(std::string_view input) {
  // A longer file could honestly hold more pixels than the fuzzer lets us allocate.
  constexpr size_t kMostBytes = 500;
  DecodedImage image;
  raywright_decode_tiff(input.substr(0, kMostBytes), image);
}
