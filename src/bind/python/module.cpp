// The native part of the Python package, whose public part is in python/raywright.
#include <nanobind/stl/string.h>

#include "base/parallel.h"
#include "bind/python/options.h"
#include "bind/python/pictures.h"
#include "bind/python/rays.h"
#include "render/denoise.h"

namespace raywright::python {
namespace {

void raise_as(const std::exception_ptr& thrown, void* kind) {
  const auto raise = [&](const std::exception& error) {
    PyErr_SetObject(static_cast<PyObject*>(kind), to_python(error.what()).ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    raise(error);
  } catch (const std::filesystem::filesystem_error& error) {
    raise(error);
  }
}

void bind_all(nb::module_& module) {
  // A program may well end with scenes still in its globals.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(
      raise_as, nb::object(nb::module_::import_("raywright._errors").attr("Error")).release().ptr());
  module.attr("version") = RAYWRIGHT_VERSION;
  module.attr("crease_angle") = Mesh::kDefaultCreaseAngle;
  nb::list levels;
  for (int level = 0; level <= UINT8_MAX; ++level)
    levels.append(srgb_to_linear(static_cast<float>(level) / UINT8_MAX));
  module.attr("linear_levels") = levels;
  module.def("has_denoiser", denoiser_available);
  keep_idle_threads();
  module.def("end_idle_threads", end_idle_threads);
  Call::bind(module);
  bind_options(module);
  bind_objects(module);
  bind_constructors(module);
  bind_pictures(module);
  bind_renderer(module);
  bind_rays(module);
}

}  // namespace
}  // namespace raywright::python

NB_MODULE(_core, module) {  // NOLINT(readability-identifier-naming, performance-unnecessary-value-param)
  raywright::python::bind_all(module);
}
