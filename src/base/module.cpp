#include "base/module.h"

#include <dlfcn.h>

#include <filesystem>

#include "base/error.h"

namespace raywright {

void* module_function(const std::string& name, const char* function) {
  const std::filesystem::path prefix =
      std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  // Open MPI's own plugins expect its symbols to be global.
  void* module = dlopen((prefix / "lib/raywright" / (name + ".so")).c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* found = module != nullptr ? dlsym(module, function) : nullptr;
  if (found == nullptr) throw Error(dlerror());  // NOLINT(concurrency-mt-unsafe): it is in glibc
  return found;
}

}  // namespace raywright
