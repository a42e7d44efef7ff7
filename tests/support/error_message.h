// For tests of what an error says.
#pragma once

#include <string>

#include "base/error.h"

namespace raywright {

/// The message of the Error that `work` throws.
template <typename Work>
std::string error_message(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace raywright
