// What --json prints.
#pragma once

#include <nlohmann/json.hpp>

namespace raywright {

using Json = nlohmann::ordered_json;

/// Old files name things in other encodings than UTF-8.
inline std::string line_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace raywright
