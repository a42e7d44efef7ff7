// Radiance HDR and PFM. Libraries read the other kinds of picture.
#include "harness.h"
#include "image/codecs.h"

void raywright::fuzz(std::string_view input) {
  if (input.starts_with("#?")) decode_hdr(input);
  if (input.starts_with("PF") || input.starts_with("Pf")) decode_pfm(input);
}
