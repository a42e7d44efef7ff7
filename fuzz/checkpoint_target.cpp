// The input gets its checksum here, or nothing behind that would be reached.
#include "base/digest.h"
#include "harness.h"
#include "job/checkpoint_format.h"

void raywright::fuzz(std::string_view input) {
  const CheckpointFile file(Packer{std::string(input)}.put(digest(input)).bytes);
  try {
    file.frames();
  } catch (const Error&) {
    file.scheduler_state({1, 1});
  }
}
