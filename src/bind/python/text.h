// Text between Python and the core, whose strings are any bytes.
#pragma once

#include <nanobind/nanobind.h>

#include <span>
#include <string>

namespace raywright::python {

namespace nb = nanobind;

// Both keep what is not UTF-8 as Python does in file names, so a name can be given back as it came.

inline nb::str to_python(std::string_view text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

inline std::string to_core(const nb::str& text) {
  const auto bytes = nb::steal<nb::bytes>(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape"));
  if (!bytes.is_valid()) nb::raise_python_error();
  return {bytes.c_str(), bytes.size()};
}

inline nb::typed<nb::list, nb::str> to_python(std::span<const std::string> texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(to_python(text));
  return list;
}

}  // namespace raywright::python
